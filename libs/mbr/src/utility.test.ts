import { expect, test } from 'vitest';
import { parseUtility } from './utility.js';

test.each([
  ['chrf', 'chrf'],
  ['chrf=0.5, bleu = 2', { chrf: 0.5, bleu: 2 }],
])('reads %s', (text, utility) => {
  expect(parseUtility(text)).toEqual(utility);
});

test.each([
  ['comet', 'expected one of bleu-chrf, chrf'],
  ['comet=1', 'expected one of bleu-chrf, chrf'],
  ['chrf,bleu', 'NAME=WEIGHT'],
  ['chrf=', 'NAME=WEIGHT'],
  ['chrf=half', 'a number as the weight'],
  ['chrf=-1,bleu=2', 'cannot be negative'],
  ['chrf=0', 'a weight other than 0'],
  ['chrf=1,chrf=2', 'each utility once'],
])('refuses %s', (text, message) => {
  expect(() => parseUtility(text)).toThrow(message);
});
