// Old Assyrian weights and counts, compared by value: `⅓ ma-na 5 GÍN` is 25 shekels, and `1 me-at 10` is 110.
import { figuresIn, isSameValue } from './figures.js';
import { spelledValues } from './number-words.js';

const units: [shekels: number, name: RegExp][] = [
  [3600, /^ ?(?:GÚ|GU2|talent)/],
  [60, /^ ?(?:ma-na|mina|Mine|pound)/],
  [1, /^ ?(?:GÍN|GIN2|s[hc]*e[kq]el)/i],
  [1 / 180, /^ ?(?:ŠE\b|grain)/],
];
const powers: [factor: number, name: RegExp][] = [
  [1000, /^ (?:li-im|li-m[eiì](?:-e)?|thousand)(?![\p{L}-])/u],
  [100, /^ (?:me-at|me-e|me-a-tim|hundred)(?![\p{L}-])/u],
];
/** Numerals that scribes spell out. */
const numerals: [value: number, word: RegExp][] = [
  [2, /(?<![\p{L}-])(?:š[ií]-(?:ta|na|ni|tí)|ki-l[aá]-)/u],
  [3, /(?<![\p{L}-])ša-l[aá]-(?:ša|áš|aš)/u],
  [4, /(?<![\p{L}-])[ae]r-b[aeé]/u],
  [5, /(?<![\p{L}-])ha-(?:mì-iš|am-ša-at)/u],
  [10, /(?<![\p{L}-])e-š[eé]-r/u],
];
const minus = /^ (?:LÁ|LA2|minus|less) $/;
const plus = /^(?:,| and)? ?$/;

/** A number with its unit, which is given in shekels. */
interface Term {
  value: number;
  unit?: number;
  /** It needs no partner: one of a thing goes without saying, `10-tum` is a word, and a bracket is the editor's. */
  isOptional: boolean;
}

/** Terms in falling units, which add up. */
type Quantity = Term[];

function quantitiesIn(text: string): Quantity[] {
  const quantities: Quantity[] = [];
  let last: { term: Term; power?: number; end: number } | undefined;
  for (const figure of figuresIn(text)) {
    let { end } = figure;
    const take = (table: [number, RegExp][]) => {
      const after = text.slice(end, end + 12);
      const [factor, name] = table.find(([, pattern]) => pattern.test(after)) ?? [];
      if (name) end += name.exec(after)![0].length;
      return factor;
    };
    const power = take(powers);
    const unit = take(units);
    if (unit) end += /^[\p{L}.-]*/u.exec(text.slice(end, end + 12))![0].length;
    const between = last ? text.slice(last.end, figure.start) : '';
    const sign = minus.test(between) ? -1 : plus.test(between) ? 1 : 0;
    const value = figure.value * (power ?? 1);
    const isBracketed = /\([^()]*$/.test(text.slice(Math.max(0, figure.start - 30), figure.start));
    let term: Term = {
      value,
      unit,
      isOptional: value === 1 || isBracketed || /^-\p{L}/u.test(text.slice(end, end + 2)),
    };
    if (last && sign && !last.term.unit && (sign < 0 || term.value < (last.power ?? 0))) {
      term = Object.assign(last.term, { value: last.term.value + sign * value, unit, isOptional: false });
    } else if (last?.term.unit && sign && unit && (sign < 0 || unit < last.term.unit)) {
      term.value *= sign;
      quantities.at(-1)!.push(term);
    } else quantities.push([term]);
    // Scribes write tens and units as two figures.
    last = { term, power: power ?? (value % 10 === 0 && text[end] === ' ' ? 10 : undefined), end };
  }
  return quantities;
}

const weightOf = (terms: Term[]) => terms.reduce((sum, { value, unit = NaN }) => sum + value * unit, 0);

/** Takes from both lists each item that has a partner in the other. */
function withoutPairs<T>(left: T[], right: T[], isPair: (a: T, b: T) => boolean): [T[], T[]] {
  const others = [...right];
  const alone = left.filter((item) => {
    const at = others.findIndex((other) => isPair(item, other));
    return at < 0 || !others.splice(at, 1);
  });
  return [alone, others];
}

// A unit is often left to be understood, on either side.
const isSameTerm = (a: Term, b: Term) =>
  isSameValue(Math.abs(a.value), Math.abs(b.value)) && (a.unit === b.unit || !a.unit || !b.unit);

/** The numbers of a transliteration and of its translation that have no partner on the other side. */
export function unmatchedQuantities(source: string, translation: string): number[] {
  const [given, written] = [quantitiesIn(source.replaceAll('+', ' ')), quantitiesIn(translation)];
  const wholes = withoutPairs(given, written, (a, b) => Math.abs(weightOf(a) - weightOf(b)) < 0.03);
  const [lost, invented] = withoutPairs(wholes[0].flat(), wholes[1].flat(), isSameTerm);
  const spelled = lost.length > 0 ? spelledValues(translation) : [];
  const unspelled = lost.filter((term) => !spelled.some((value) => isSameValue(value, term.value)));
  const unsaid = invented.filter(
    (term) => !numerals.some(([value, word]) => value === term.value && word.test(source)),
  );
  return [...unspelled, ...unsaid].filter(({ isOptional }) => !isOptional).map(({ value }) => value);
}
