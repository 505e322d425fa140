import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { isLooping } from './loops.js';

it.each([
  ['one word', 'the tin tin tin tin'],
  ['a phrase, whatever its case and punctuation', 'Seal of A, seal of A; seal of A, seal of A.'],
  ['a phrase that was cut part-way', 'and he paid and he paid and he paid and he paid and h'],
  ['a hyphenated name', 'son of Ali-abum-abum-abum-abum'],
  ['an unbroken word', `Puzur${'ša'.repeat(20)}`],
  ['punctuation', `He said${'!'.repeat(40)}`],
  ['Chinese', '他說我們的我們的我們的我們的'],
])('finds a loop of %s', (_, text) => {
  expect(isLooping(text, 'a-na bi-tim')).toBe(true);
});

it.each([
  ['three copies', 'no, no, no', 'nein'],
  ['a list of witnesses', 'Before A, before B, before C, before D, before E.', 'IGI a IGI b IGI c IGI d IGI e'],
  ['a round number', 'It cost 1,000,000,000,000,000.....', 'viel'],
  ['a repeat in the source', 'go, go, go, go, go', 'los los los los'],
  ['a repeat in a Chinese source', 'ha ha ha ha', '哈哈哈哈'],
  ['nothing', '', ''],
])('finds no loop in %s', (_, text, source) => {
  expect(isLooping(text, source)).toBe(false);
});

it('does not excuse a runaway by a short repeat in the source', () => {
  expect(isLooping('go '.repeat(30), 'los los los los')).toBe(true);
});

it('agrees with a search of every run', async () => {
  await fc.assert(
    fc.property(fc.array(fc.constantFrom('a', 'b'), { maxLength: 15, size: 'max' }), (words) => {
      expect(isLooping(words.join(' '), '')).toBe(/(.+)\1{3}/.test(words.join('')));
    }),
    { numRuns: 2000 },
  );
});
