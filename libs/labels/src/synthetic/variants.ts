import { withoutAccents } from '../overlap/letters.js';
import { type LabelledPair, pairOf } from '../records.js';
import { SeededRandom } from './random.js';
import type { Materials } from './formulas.js';

// A whole number that is no part of a fraction, a compound or a longer figure. 1 stays, since its noun is singular.
const number = /(?<![^\s("'])(?<![\d/+] )(?:[2-9]|[1-9]\d{1,2})(?=$|\s|[,.;:)](?!\d))(?! [\d/+¼-¾⅐-⅞])/g;
const figures = /(?<![\p{L}\d])\d+/gu;
const sourceWord = /\S+/g;
const capitalised = /(?<![\p{L}>-])\p{Lu}\p{L}*(?:(?:-|'(?!s\b))\p{L}+)*(?![\p{L}<-])/gu;

const countOf = <T>(items: readonly T[], item: T) => items.filter((other) => other === item).length;

/** What occurs on both sides, and equally often: only then is each occurrence known to have its partner. */
function matched(left: readonly string[], right: readonly string[]): string[] {
  return [...new Set(left)].filter((item) => countOf(left, item) === countOf(right, item));
}

function swapNumbers(sides: string[], { preset }: Materials, random: SeededRandom): string[] {
  const [left, right] = sides.map((text): string[] => text.match(number) ?? []);
  const [allLeft, allRight] = sides.map((text): string[] => text.match(figures) ?? []);
  const isFree = (old: string) => [allLeft, allRight].every((all) => countOf(all, old) === countOf(left, old));
  // Sixty shekels make a mina, and sixty minas a talent.
  const like = (old: number) => (old < 10 ? random.between(2, 9) : random.between(10, Math.max(59, old)));
  const swaps = new Map<string, string>();
  const swapped = () => sides.map((text) => text.replace(number, (old) => swaps.get(old) ?? old));
  const unmatched = ([source, translation]: string[]) => preset.unmatched(source, translation).join();
  for (const old of matched(left, right).filter(isFree)) {
    swaps.set(old, String(like(Number(old))));
    // The same figure may be a whole quantity on one side and a part of one on the other, as 10 is in `1 me-at 10`.
    if (unmatched(swapped()) !== unmatched(sides)) swaps.delete(old);
  }
  return swapped();
}

function nameSwapper({ names, preset }: Materials) {
  const readings = new Map<string, string[]>();
  for (const { name, spellings } of names) {
    for (const spelling of spellings) {
      const key = withoutAccents(preset.normalize(spelling));
      readings.getOrInsert(key, []).push(withoutAccents(name));
    }
  }
  return ([source, translation]: string[], random: SeededRandom): string[] => {
    const written = (translation.match(capitalised) ?? []).map(withoutAccents);
    /** The one name of the translation that a word spells, and the particle -ma if it has that besides. */
    function read(word: string): { name: string; particle: string } | undefined {
      for (const particle of word.endsWith('-ma') ? ['-ma', ''] : ['']) {
        const stem = withoutAccents(word.slice(0, word.length - particle.length));
        const [name, other] = new Set(readings.get(stem)?.filter((reading) => written.includes(reading)));
        if (name !== undefined) return other === undefined ? { name, particle } : undefined;
      }
      return undefined;
    }
    const spelt = (source.match(sourceWord) ?? []).flatMap((word) => read(word)?.name ?? []);
    const swaps = new Map(
      matched(spelt, written).map((old) => {
        const { name, spellings } = random.pick(names);
        return [old, { name, spelling: preset.normalize(random.pick(spellings)) }];
      }),
    );
    return [
      source.replace(sourceWord, (word) => {
        const found = read(word);
        const swap = found && swaps.get(found.name);
        return swap ? swap.spelling + found.particle : word;
      }),
      translation.replace(capitalised, (word) => swaps.get(withoutAccents(word))?.name ?? word),
    ];
  };
}

/** Up to `count` variants of each pair, with other names and numbers. A variant keeps its original's tablet. */
export function* variants(pairs: Iterable<LabelledPair>, materials: Materials, count: number): Generator<LabelledPair> {
  const swapNames = nameSwapper(materials);
  for (const { tablet, source, translation } of pairs) {
    const random = new SeededRandom(['variants', materials.seed, source]);
    const seen = new Set([source]);
    for (let i = 0; i < count; i++) {
      const [newSource, newTranslation] = swapNumbers(swapNames([source, translation], random), materials, random);
      if (!seen.has(newSource)) yield pairOf('variant', tablet, newSource, newTranslation);
      seen.add(newSource);
    }
  }
}
