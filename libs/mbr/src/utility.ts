import { z } from 'zod';
import { InputError, parseInput } from '#errors';

const utilityNames = ['bleu-chrf', 'chrf', 'bleu', 'difflib', 'cosine', 'jaccard', 'faithfulness'] as const;
export type UtilityName = (typeof utilityNames)[number];

const name = z.enum(utilityNames);
const mix = z
  .partialRecord(name, z.number().min(0, 'a weight cannot be negative').max(1e6))
  .refine((weights) => Object.values(weights).some((weight) => weight > 0), 'a mix needs a weight above 0');

/** A utility's name, or a mix of them by weight. */
export const utilitySchema = z.union([name, mix], {
  error: `expected one of ${utilityNames.join(', ')}, or a mix of them with a number as the weight of each`,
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

/** The terms of a mix, with shares that sum to 1, so that it stays on the scale of 0 to 100. */
export function termsOf(utility: Exclude<Utility, string>): { name: UtilityName; share: number }[] {
  const total = Object.values(utility).reduce((sum, weight) => sum + weight, 0);
  return utilityNames.map((name) => ({ name, share: (utility[name] ?? 0) / total })).filter(({ share }) => share > 0);
}
