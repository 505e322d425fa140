import { collect, type Input, openTranslations } from '#corpus';
import { InputError } from '#errors';
import { type ByMetric, type Comparison, type Interval, Scorer, type Scores, type TokenizerName } from '#metrics';
import { joinSides, type Side } from './join.js';

/** A file, or texts in memory, which are paired by position. */
export type Translations = Input | readonly string[];

export interface EvaluateOptions {
  /** Each has one reference for every row. */
  references: readonly Translations[];
  /** Another system's output for the same rows. */
  baseline?: Translations;
  tokenize?: TokenizerName;
  perRow?: boolean;
}

export interface Evaluation extends Scores {
  signature: string;
  /** 95% bootstrap intervals. */
  interval: ByMetric<Interval>;
  baseline?: Comparison;
  rows?: (Scores & { id: string })[];
}

const isTexts = (translations: Translations): translations is readonly string[] => Array.isArray(translations);

async function readSide(translations: Translations, name: string): Promise<Side> {
  if (isTexts(translations)) {
    return { name, hasIds: false, rows: translations.map((translation, i) => ({ id: String(i), translation })) };
  }
  const file = await openTranslations(translations);
  return { name: file.name, hasIds: file.hasIds, rows: await collect(file) };
}

/** Scores a system's output against its references, and tests it against a baseline if there is one. */
export async function evaluate(output: Translations, options: EvaluateOptions): Promise<Evaluation> {
  const { references, baseline, tokenize, perRow } = options;
  if (references.length === 0) throw new InputError('Give at least one reference to score against.');
  const sides = [await readSide(output, 'the output')];
  for (const [i, reference] of references.entries()) sides.push(await readSide(reference, `reference ${i + 1}`));
  if (baseline !== undefined) sides.push(await readSide(baseline, 'the baseline'));
  const { ids, texts } = joinSides(sides);
  if (ids.length === 0) throw new InputError(`${sides[0].name} has no rows to score.`);

  const [translations, ...referenceTexts] = texts;
  const baselineTexts = baseline === undefined ? undefined : referenceTexts.pop();
  const [scorer, baselineScorer] = [new Scorer(tokenize), new Scorer(tokenize)];
  const rows: Evaluation['rows'] = perRow ? [] : undefined;
  for (const [row, id] of ids.entries()) {
    const rowReferences = referenceTexts.map((column) => column[row]);
    const scores = scorer.add(translations[row], rowReferences);
    rows?.push({ id, ...scores });
    if (baselineTexts) baselineScorer.add(baselineTexts[row], rowReferences);
  }
  return {
    ...scorer.corpus(),
    interval: scorer.interval(),
    baseline: baselineTexts && scorer.compare(baselineScorer),
    rows,
  };
}
