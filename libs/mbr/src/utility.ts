import { z } from 'zod';
import { InputError, parseInput } from '#errors';

/** Each scores a candidate against another. */
const pairTerms = ['bleu-chrf', 'chrf', 'bleu', 'difflib', 'cosine', 'jaccard'] as const;
/** Each scores a candidate alone, and may count against it. */
const candidateTerms = ['faithfulness', 'probability', 'length'] as const;
/** The same, but a job works them out and puts them in a candidate's `scores`. */
export const jobTerms = ['rating', 'reverse', 'memory', 'names'] as const;
const builtIn = [...pairTerms, ...candidateTerms, ...jobTerms];

export type PairTerm = (typeof pairTerms)[number];
export type CandidateTerm = (typeof candidateTerms)[number];
export type JobTerm = (typeof jobTerms)[number];
export type Term = (typeof builtIn)[number] | `scores.${string}`;

export const isPairTerm = (term: string): term is PairTerm => pairTerms.includes(term as PairTerm);

const name = z.union([z.enum(builtIn), z.templateLiteral(['scores.', z.string().regex(/^[\w-]{1,50}$/)])]);
const mix = z
  .partialRecord(name, z.number().min(-1e6).max(1e6))
  .refine(
    (weights) => pairTerms.every((term) => (weights[term] ?? 0) >= 0),
    'the weight of a metric cannot be negative',
  )
  .refine((weights) => Object.values(weights).some((weight) => weight !== 0), 'a mix needs a weight other than 0');

/** A term's name, or a mix of them by weight. */
export const utilitySchema = z.union([name, mix], {
  error: `expected one of ${builtIn.join(', ')}, scores.NAME, or a mix of them with a number as the weight of each`,
});
export type Utility = z.infer<typeof utilitySchema>;

/** Reads the text of `--utility`: a name, or a mix such as `chrf=0.5,bleu=0.5`. */
export function parseUtility(text: string): Utility {
  const what = `--utility ${text}`;
  if (!/[=,]/.test(text)) return parseInput(utilitySchema, text.trim(), what);
  const terms = text.split(',').map((term) => term.split('=').map((part) => part.trim()));
  if (terms.some((term) => term.length !== 2 || term[1] === '')) {
    throw new InputError(`${what}: write a mix as NAME=WEIGHT,NAME=WEIGHT, such as chrf=0.5,bleu=0.5`);
  }
  for (const [term] of terms) parseInput(utilitySchema, term, what);
  const weights = Object.fromEntries(terms.map(([term, weight]) => [term, Number(weight)]));
  if (Object.keys(weights).length < terms.length) throw new InputError(`${what}: name each utility once`);
  return parseInput(utilitySchema, weights, what);
}

export type Weights = Exclude<Utility, string>;

export const weightsOf = (utility: Utility): Weights => (typeof utility === 'string' ? { [utility]: 1 } : utility);

/** The terms of a utility in a fixed order, with shares whose sizes sum to 1, so that it stays on the scale of 0 to 100. */
export function termsOf(utility: Utility): { name: Term; share: number }[] {
  const weights = weightsOf(utility);
  const names = [...new Set([...builtIn, ...(Object.keys(weights).sort() as Term[])])].filter((one) => weights[one]);
  const total = names.reduce((sum, one) => sum + Math.abs(weights[one]!), 0);
  return names.map((one) => ({ name: one, share: weights[one]! / total }));
}
