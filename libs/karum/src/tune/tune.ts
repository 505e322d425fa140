import { Readable } from 'node:stream';
import { checkOutput, type Input, writeBytes } from '#corpus';
import { InputError } from '#errors';
import { isPairTerm, jobTerms, type ReferencedRow, type Term, translationOf, utilitiesByTerm } from '#mbr';
import { WeightFitter, type Weights, weightsOf } from '#mbr';
import { type Interval, Scorer } from '#metrics';
import type { RecipeInput } from '#schemas';
import { openCandidates, withTexts } from '../files/translated.js';
import type { JobsOptions } from '../jobs/jobs.js';
import { readReferenced, type Run } from './rows.js';

export interface TuneOptions extends Pick<JobsOptions, 'server' | 'token' | 'store' | 'signal'> {
  /** A file of references. Default: the job's reference column. */
  reference?: Input;
  /** Where to write the recipe, or `-` for standard output. */
  output?: string;
}

export interface Tuned {
  /** The job's recipe with the fitted utility, or with its own if the fitted ones did no better on their folds. */
  recipe: RecipeInput;
  rows: number;
  folds: number;
  /** The score of the job's choices, and that of each fold's choices under weights fitted to the other folds. */
  before: number;
  after: number;
  /** The paired 95% interval of `after` less `before`. */
  interval: Interval;
}

const folds = 5;
const leastRows = 10 * folds;

/** The job's own terms, the usual ones, and any that every candidate has a score for. */
function termsIn({ recipe, rows }: Run): Term[] {
  const candidates = rows.flatMap(({ segments }) => segments.flatMap((segment) => openCandidates(segment) ?? []));
  if (candidates.length === 0)
    throw new InputError('No segment has candidates to choose from. Translate with a recipe such as mbr.');
  const scored = Object.keys(candidates[0].scores ?? {})
    .filter((name) => candidates.every(({ scores }) => scores?.[name] !== undefined))
    .map((name) => (jobTerms.find((term) => term === name) ?? `scores.${name}`) as Term);
  const probability: Term[] = candidates.every(({ logProb, tokens }) => logProb !== undefined && tokens)
    ? ['probability']
    : [];
  const own = Object.keys(weightsOf(recipe.utility ?? 'bleu-chrf')).filter(isPairTerm);
  return [...new Set<Term>([...own, 'bleu-chrf', 'chrf', 'faithfulness', 'length', ...probability, ...scored])];
}

function referencedRows({ recipe: { tokenize }, preset, rows }: Run, terms: Term[]): ReferencedRow[] {
  return rows.map((row) => ({
    reference: preset.tidy(row.reference!),
    join: (texts) => withTexts(row, texts),
    pools: row.segments.map((segment) => {
      const candidates = openCandidates(segment);
      if (!candidates) return { texts: [segment.translation], utilities: terms.map(() => [0]) };
      const all = utilitiesByTerm(candidates, terms, { tokenize, source: preset.normalize(segment.source) });
      const mayWin = (_: unknown, i: number) => !candidates[i].unsound || candidates[0].unsound;
      return {
        texts: candidates.map(({ text }) => text).filter(mayWin),
        utilities: all.map((own) => own.filter(mayWin)),
      };
    }),
  }));
}

/** Fits the weights of a utility to a finished job's references, and tests the fit on rows that it has not seen. */
export async function tune(job: Input, { reference, output, ...options }: TuneOptions = {}): Promise<Tuned> {
  const target = { path: output, format: 'txt', inputs: [job, reference] };
  await checkOutput(target);
  const run = await readReferenced(job, reference, options);
  if (run.rows.length < leastRows) {
    throw new InputError(
      `Tuning needs ${leastRows} rows with references, and there are ${run.rows.length}. Translate with --reference-column, or give --reference.`,
    );
  }
  const { tokenize, utility = 'bleu-chrf' } = run.recipe;
  const terms = termsIn(run);
  const rows = referencedRows(run, terms);
  const own = terms.map((term) => weightsOf(utility)[term] ?? 0);
  const start = own.map((weight) => Number((weight / Math.max(...own.map(Math.abs))).toPrecision(2)));
  const fitter = new WeightFitter(
    terms.map((term) => term === 'length' || term.startsWith('scores.')),
    tokenize,
  );

  const [before, after] = [new Scorer(tokenize), new Scorer(tokenize)];
  for (let fold = 0; fold < folds; fold++) {
    // Runs of rows, since neighbours are often of one document.
    const [from, to] = [fold, fold + 1].map((i) => Math.floor((i * rows.length) / folds));
    const weights = fitter.fit(rows.toSpliced(from, to - from), start);
    for (let i = from; i < to; i++) {
      before.add(run.rows[i].translation, [rows[i].reference]);
      after.add(translationOf(rows[i], weights), [rows[i].reference]);
    }
  }
  const { score, difference, differenceInterval } = after.compare(before);
  const fitted = (): Weights =>
    Object.fromEntries(fitter.fit(rows, start).flatMap((weight, i) => (weight === 0 ? [] : [[terms[i], weight]])));
  const recipe = { ...run.recipe, utility: difference.score > 0 ? fitted() : utility };
  if (output !== undefined) await writeBytes(Readable.from([`${JSON.stringify(recipe, null, 2)}\n`]), target);
  return {
    recipe,
    rows: rows.length,
    folds,
    before: score,
    after: score + difference.score,
    interval: differenceInterval.score,
  };
}
