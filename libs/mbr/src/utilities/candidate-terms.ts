// Terms that score each candidate alone.
import { InputError } from '#errors';
import type { Draw } from '../draw.js';
import type { CandidateTerm, PairTerm, Term } from '../utility.js';
import { faithfulness } from './faithfulness.js';

const terms: Record<CandidateTerm, (draws: readonly Draw[], source?: string) => number[]> = {
  faithfulness(draws, source) {
    if (source === undefined)
      throw new InputError('the faithfulness utility compares candidates with their source: add a "source" field');
    return faithfulness(
      source,
      draws.map(({ text }) => text),
    );
  },
  probability: (draws) =>
    draws.map(({ logProb, tokens }) => {
      if (logProb !== undefined && tokens) return 100 * Math.exp(logProb / tokens);
      throw new InputError('the probability utility needs the "logProb" and "tokens" of every candidate');
    }),
  length(draws) {
    const lengths = draws.map(({ text }) => Buffer.byteLength(text));
    // The median, since one candidate that loops would move a mean.
    const usual = lengths.toSorted((a, b) => a - b)[lengths.length >> 1] || 1;
    return lengths.map((length) => 50 * Math.min(2, length / usual));
  },
};

export function scoreAlone(term: Exclude<Term, PairTerm>, draws: readonly Draw[], source?: string): number[] {
  if (Object.hasOwn(terms, term)) return terms[term as CandidateTerm](draws, source);
  const name = term.replace(/^scores\./, '');
  return draws.map(({ scores }) => {
    if (scores && Number.isFinite(scores[name])) return scores[name];
    throw new InputError(`the utility ${term} needs a number "${name}" in the "scores" of every candidate`);
  });
}
