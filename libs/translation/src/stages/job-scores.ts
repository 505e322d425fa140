import { type Draw, type JobTerm, type Memory } from '#mbr';
import { scoreSentence } from '#metrics';
import type { Job } from '#schemas';
import { type Onomasticon, presets } from '#text';
import { type Judge, weighs } from '../utility.js';

/** What a job knows of one segment besides its pools. */
export interface Evidence {
  memory?: Memory;
  onomasticon?: Onomasticon;
  ratings: { term: Judge['term']; perToken: Map<string, number> }[];
}

/** A text that a judge could not rate, as one too long for it, is rated by the other judges alone. */
function meanProbability(ratings: Evidence['ratings'], text: string): number {
  const values = ratings.flatMap(({ perToken }) => perToken.get(text) ?? []);
  return values.length === 0 ? 0 : 100 * Math.exp(values.reduce((sum, value) => sum + value) / values.length);
}

/** The draws, each with a score for the terms of the utility that only the job can work out. */
export function withScores(
  job: Job,
  source: string,
  draws: Draw[],
  { memory, onomasticon, ratings }: Evidence,
): Draw[] {
  const texts = [...new Set(draws.map(({ text }) => text))];
  const rated = (term: Judge['term']) => {
    const own = ratings.filter((one) => one.term === term);
    return texts.map((text) => meanProbability(own, text));
  };
  const scorers: Record<JobTerm, () => number[]> = {
    rating: () => rated('rating'),
    reverse: () => rated('reverse'),
    names: () => onomasticon!.agreement(source, texts),
    memory() {
      const { target = '', similarity = 0 } = memory!.nearest(source) ?? {};
      const known = [presets[job.settings.preset].tidy(target)];
      // Squared, since a distant match says far less than half as much as a near one.
      return texts.map((text) => similarity ** 2 * scoreSentence(text, known).chrf);
    },
  };
  const terms = Object.entries(scorers).flatMap(([term, score]) =>
    weighs(job, term as JobTerm) ? { term, values: score() } : [],
  );
  if (terms.length === 0) return draws;
  const scoresAt = (i: number) =>
    Object.fromEntries(terms.map(({ term, values }) => [term, Number(values[i].toFixed(3))]));
  const byText = new Map(texts.map((text, i) => [text, scoresAt(i)]));
  return draws.map((draw) => ({ ...draw, scores: byText.get(draw.text) }));
}
