import { inOrder, replace, type Rule, when } from '../rewrite.js';

// While a text is rewritten, each gap is one noncharacter, so that rules about brackets and letters pass it by.
const small = '\uFDD0';
const big = '\uFDD1';
const gap = `[${small}${big}]`;

const longBreak = /<big_gap>|…+|\.{3,}|\.(?: \.){2,}|\((?:(?:large |long )?break|(?:\w+ )?broken lines?)\)/gi;

/** Marks what is lost from a tablet. `sign` is the letter, or class of letters, that stands for one unreadable sign. */
export function markGaps(sign: string): Rule {
  const unreadable = new RegExp(`(?<![\\p{L}\\p{M}\\d])${sign}+(?![\\p{L}\\p{M}\\d])`, 'gu');
  return inOrder(
    replace(/<gap>/g, small),
    when(/[(…<]|\. ?\./, replace(longBreak, big)),
    when(new RegExp(sign), replace(unreadable, small)),
  );
}

const bracketed = new RegExp(`\\[ ?(${gap}(?:[ -]?${gap})*) ?\\]|\\((${gap})\\)`, 'g');
const run = new RegExp(`${gap}(?:(?: ?- ?| )?${gap})*`, 'g');
const partOfWord = /[\p{L}\p{N}{}+-]/u;

/** Writes each run of marked gaps as one `<gap>`, or as `long` if a long break is among them. */
export function writeGaps(long: string): Rule {
  const token = (marks: string) => (marks.includes(big) ? long : '<gap>');
  const write: Rule = (text) =>
    text.replace(run, (marks, at: number) => {
      const space = marks.indexOf(' ');
      // In `a-x x-ni` the gaps end one word and begin another, and a single gap would join the two.
      const partsWords = space >= 0 && [at - 1, at + marks.length].every((i) => partOfWord.test(text[i] ?? ''));
      return partsWords ? `${token(marks.slice(0, space))} ${token(marks.slice(space))}` : token(marks);
    });
  return when(new RegExp(gap), replace(bracketed, '$1$2'), write);
}

export const isGap = (text: string): boolean => text === '<gap>' || text === '<big_gap>';
