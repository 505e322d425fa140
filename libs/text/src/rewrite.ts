import { normalizeUnicode } from './unicode.js';

/** One step of a notation. */
export type Rule = (text: string) => string;

export function replace(pattern: RegExp, by: string | ((match: string, ...groups: string[]) => string)): Rule {
  return typeof by === 'string' ? (text) => text.replace(pattern, by) : (text) => text.replace(pattern, by);
}

/** Replaces each key of a table of plain letters with its value. */
export function spell(table: Record<string, string>): Rule {
  return replace(new RegExp(Object.keys(table).join('|'), 'g'), (match) => table[match]);
}

/** Applies rules only to a text in which `sign` is found: a cheap scan that spares most rows the costly patterns. */
export function when(sign: RegExp, ...rules: Rule[]): Rule {
  const apply = inOrder(...rules);
  return (text) => (sign.test(text) ? apply(text) : text);
}

export function inOrder(...rules: Rule[]): Rule {
  return (text) => rules.reduce((result, rule) => rule(result), text);
}

/** Repeats rules until they change nothing, since dropping a mark can bring together what an earlier rule rewrites. */
export function settled(...rules: Rule[]): Rule {
  const apply = inOrder(...rules);
  return (text) => {
    let [before, after] = [text, apply(text)];
    // Real text settles at once. The bound keeps deeply nested marks from costing quadratic time.
    for (let round = 0; after !== before && round < 8; round++) [before, after] = [after, apply(after)];
    return after;
  };
}

export const compose: Rule = (text) => normalizeUnicode(text, 'NFC');
export const singleSpaces: Rule = (text) => text.replace(/\s{2,}|[^\S ]/g, ' ').trim();
