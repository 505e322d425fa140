import { scoreSentence } from '#metrics';
import type { Settings } from '#schemas';
import { presets } from '#text';
import type { Choice, PlannedRow } from '../objects/schemas.js';
import type { Clock } from './clock.js';

/** A longer row is taken so many segments at a time, since scoring it whole for each candidate would be quadratic. */
const segmentsAtOnce = 16;
/** How far the part of the reference that a stretch of segments is scored against reaches beyond its own share. */
const marginCharacters = 200;

/** Takes for each segment in turn the candidate that brings the row nearest its reference: exact for one segment. */
export async function bestPossible(
  choices: Choice[],
  row: PlannedRow,
  { preset, language, recipe }: Settings,
  clock: Clock,
) {
  const reference = row.reference!;
  const join = (texts: string[]) =>
    presets[preset].join(
      row.segments.map(({ source }, i) => ({ source, translation: texts[i] })),
      row.source,
      language,
    );
  const scoreOf = (text: string, against = reference) => scoreSentence(text, [against], recipe.tokenize).score;

  async function improve(stretch: Choice[], score: (texts: string[]) => number): Promise<string[]> {
    let texts = stretch.map(({ translation }) => translation);
    let best = score(texts);
    for (const [index, { candidates }] of stretch.entries()) {
      for (const { text } of candidates.slice(1)) {
        const other = texts.with(index, text);
        const otherScore = score(other);
        if (otherScore > best) [texts, best] = [other, otherScore];
        if (clock.needsPause) await clock.pause();
      }
    }
    return texts;
  }

  if (choices.length <= segmentsAtOnce) return join(await improve(choices, (texts) => scoreOf(join(texts))));
  const lengthOf = (some: Choice[]) => some.reduce((sum, { translation }) => sum + translation.length + 1, 0);
  const scale = reference.length / lengthOf(choices);
  const texts: string[] = [];
  for (let first = 0, from = 0; first < choices.length; first += segmentsAtOnce) {
    const stretch = choices.slice(first, first + segmentsAtOnce);
    const to = from + scale * lengthOf(stretch);
    const part = reference.slice(Math.max(0, from - marginCharacters), to + marginCharacters);
    texts.push(...(await improve(stretch, (some) => scoreOf(some.join(' '), part))));
    from = to;
  }
  const [improved, chosen] = [join(texts), join(choices.map(({ translation }) => translation))];
  return scoreOf(improved) > scoreOf(chosen) ? improved : chosen;
}
