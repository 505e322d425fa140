// A preset compares quantities in normalised text, and a reviewer reads the text as it was typed. So each figure is
// found out by changing it: if it had a partner, more quantities are then unmatched, and if it had none, no more are.
import type { Mark } from '#schemas';
import type { Preset } from '#text';

/** Digits straight after a Latin letter are a sign's index. */
const figure = /(?<![\p{sc=Latin}\p{M}\p{N}])\p{N}+(?:[.,/⁄]\p{N}+|\s\d{3}(?!\d)| [¼-¾⅐-⅞])*/gu;
/** A number that a text is unlikely to have, and small enough to be added to the tens or hundreds before it. */
const otherFigure = '9.73';
/** Each figure costs one comparison of the whole pair. */
const limits = { figures: 40, characters: 4000 };

/** The figures on each side of a pair that the other side lacks. */
export function markQuantities({ normalize, unmatched }: Preset, source: string, translation: string) {
  if (source.length + translation.length > limits.characters) return { source: [], translation: [] };
  const normalised = normalize(source);
  const before = unmatched(normalised, translation);

  function marksIn(text: string, unmatchedWith: (changed: string) => number[]): Mark[] {
    const figures = [...text.matchAll(figure)].slice(0, limits.figures);
    return figures.flatMap(({ 0: written, index: start }): Mark[] => {
      const end = start + written.length;
      const after = unmatchedWith(text.slice(0, start) + otherFigure + text.slice(end));
      return after.length <= before.length && after.join() !== before.join() ? [{ kind: 'quantity', start, end }] : [];
    });
  }

  return {
    source: marksIn(source, (changed) => unmatched(normalize(changed), translation)),
    translation: marksIn(translation, (changed) => unmatched(normalised, changed)),
  };
}
