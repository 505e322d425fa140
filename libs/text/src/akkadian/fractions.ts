import { replace, when } from '../rewrite.js';

const fractions = Object.entries({
  '½': 1 / 2,
  '⅓': 1 / 3,
  '⅔': 2 / 3,
  '¼': 1 / 4,
  '¾': 3 / 4,
  '⅙': 1 / 6,
  '⅚': 5 / 6,
  '⅝': 5 / 8,
});

const glyphOf = (value: number, tolerance: number) =>
  fractions.find(([, exact]) => Math.abs(value - exact) <= tolerance)?.[0];

// Digits that follow a letter are a sign's index, and a longer chain such as 1.5.2 is no number.
const number = /(?<![\p{L}\d]|\d[./⁄])(\d+)([./⁄])(\d+)(?![./⁄]?\d)/gu;

/** Writes `2.5` and `2 1/2` as `2 ½`. A value with no glyph stays as it is. */
export const writeFractions = when(
  /\d[./⁄]\d/,
  replace(number, (match, left, mark, right) => {
    if (mark !== '.') return glyphOf(Number(left) / Number(right), 0) ?? match;
    const glyph = glyphOf(Number(`0.${right}`), 0.002);
    if (!glyph) return match;
    return Number(left) === 0 ? glyph : `${left} ${glyph}`;
  }),
);
