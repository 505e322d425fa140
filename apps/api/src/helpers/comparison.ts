// Compares the machine's translations in two jobs. Corrections are left out, as they are from a job's own scores.
import { InputError } from '#errors';
import { getJob, JobStateError, type JobStore } from '#jobs';
import { Scorer } from '#metrics';
import type { ComparedScore, Comparison, Difference, DifferencesQuery, Verdict } from '#schemas';
import { type AssembledRow, openJob, type StoredJob } from '#translation';

async function openFinished(store: JobStore, id: string) {
  const { kind, name } = await getJob(store, id);
  if (kind !== 'translate') throw new JobStateError(`“${name}” is a training, and has no translations to compare.`);
  const stored = await openJob(store, id);
  const report = await stored.report().find();
  if (!report) throw new JobStateError(`“${name}” is not finished. Compare it when it is.`);
  return { stored, rows: report.rows };
}

async function* rowsOf(stored: StoredJob): AsyncGenerator<AssembledRow> {
  for (const window of stored.windows.keys()) yield* (await stored.assembledWindow(window).read()).rows;
}

/** Two jobs have the same input if their rows have the same texts, whatever files those came in. */
async function openPair(store: JobStore, firstId: string, secondId: string) {
  const [first, second] = [await openFinished(store, firstId), await openFinished(store, secondId)];
  const refusal = (reason: string) =>
    new InputError(`These jobs have different inputs: ${reason}. Choose two jobs that translated the same texts.`);
  if (first.rows !== second.rows) throw refusal(`the first has ${first.rows} rows and the second ${second.rows}`);

  async function* rows() {
    const others = rowsOf(second.stored);
    for await (const row of rowsOf(first.stored)) {
      const other = (await others.next()).value as AssembledRow;
      if (row.source !== other.source) throw refusal(`the text of row ${row.position + 1} differs`);
      yield { first: row, second: other, reference: [row, other].find((one) => one.reference?.trim())?.reference };
    }
  }
  return { rows: rows(), count: first.rows, tokenize: first.stored.job.settings.recipe.tokenize };
}

const sideOf = ({ translation, confidence }: Verdict) => ({ translation, confidence });

/** A row's segments side by side, or the whole row if it is one segment or the jobs split it differently. */
function align({ first, second, reference }: { first: AssembledRow; second: AssembledRow; reference?: string }) {
  const { position, id, source, segments } = first;
  const isSplitAlike =
    segments.length === second.segments.length && segments.every((one, i) => one.source === second.segments[i].source);
  if (!isSplitAlike || segments.length <= 1)
    return [{ position, id, source, reference, first: sideOf(first), second: sideOf(second) }];
  return segments.map((one, segment): Difference => {
    return { position, id, segment, source: one.source, first: sideOf(one), second: sideOf(second.segments[segment]) };
  });
}

const differs = ({ first, second }: Difference) => first.translation !== second.translation;

function metricsOf(first: Scorer, second: Scorer): ComparedScore[] {
  const [firsts, seconds] = [first, second].map((scorer) => ({
    values: scorer.corpus(),
    intervals: scorer.interval(),
  }));
  const { difference, differenceInterval, pValue } = second.compare(first);
  return (['score', 'bleu', 'chrf'] as const).map((metric) => {
    const [low, high] = differenceInterval[metric];
    return {
      metric,
      first: { value: firsts.values[metric], interval: firsts.intervals[metric] },
      second: { value: seconds.values[metric], interval: seconds.intervals[metric] },
      difference: { value: difference[metric], interval: [low, high] },
      pValue: pValue[metric],
      better: low > 0 ? 'second' : high < 0 ? 'first' : undefined,
    };
  });
}

export async function compareJobs(store: JobStore, firstId: string, secondId: string): Promise<Comparison> {
  const { rows, count, tokenize } = await openPair(store, firstId, secondId);
  const [first, second] = [new Scorer(tokenize), new Scorer(tokenize)];
  let [segments, differing, scored] = [0, 0, 0];
  for await (const row of rows) {
    const aligned = align(row);
    segments += aligned.length;
    differing += aligned.filter(differs).length;
    if (row.reference === undefined) continue;
    first.add(row.first.translation, [row.reference]);
    second.add(row.second.translation, [row.reference]);
    scored++;
  }
  const scores =
    scored > 0 ? { rows: scored, signature: first.corpus().signature, metrics: metricsOf(first, second) } : undefined;
  return { rows: count, segments, differing, scores };
}

/** It reads no further than the page's last segment. */
export async function differencesOf(store: JobStore, id: string, { with: other, offset, limit }: DifferencesQuery) {
  const differences: Difference[] = [];
  let seen = 0;
  for await (const row of (await openPair(store, id, other)).rows) {
    for (const one of align(row).filter(differs)) {
      if (seen++ >= offset && differences.push(one) === limit) return { differences };
    }
  }
  return { differences };
}
