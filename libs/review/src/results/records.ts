import { type Format, keepColumns, type Layout } from '#corpus';
import { InputError } from '#errors';
import type { ResultRow, Segment } from '#schemas';
import { Corrections } from '../corrections/corrections.js';
import { JobStateError, type JobStore } from '#jobs';
import { openJob, readyWindows, type StoredJob } from '#translation';
import { rowsOf } from './rows.js';

const ownFields = ['id', 'source', 'translation', 'confidence', 'flags', 'error', 'corrected', 'segments'];

/** Makes a job's rows into records as JSON Lines has them, less their segments. `kept` names the input's columns. */
function recordsFor({ plan, job }: StoredJob, keep: boolean) {
  if (keep && plan && !plan.columnSpans && !job.settings.columns.keepColumns) {
    throw new JobStateError(`An earlier version of Karum stored job ${job.id} without its other columns.`);
  }
  const keeper = keepColumns(ownFields, keep ? (plan?.columns ?? []) : [], plan?.columnTypes);
  const recordOf = ({ id, source, translation, confidence, flags, error, corrected, columns }: ResultRow) =>
    keeper.add({ id, source, translation, confidence, flags, error, corrected }, columns);
  return { kept: keeper.columns.slice(ownFields.length), types: keeper.types, recordOf };
}

interface Shape extends Layout {
  recordsOf(this: void, row: ResultRow): object | object[];
}

/** A correction leads. It is alone when there are no candidates, as is a translation that needed no model. */
function rankedOf({ translation, corrected, candidates = [] }: Partial<Segment> & { translation: string }) {
  if (!corrected && candidates.length > 0) return candidates;
  const chosen = candidates.find(({ text }) => text === translation) ?? { text: translation, utility: null, count: 0 };
  return [chosen, ...candidates.filter((candidate) => candidate !== chosen)];
}

/** One record for each of the best candidates. A row or a segment with none still gets one, so none goes missing. */
function rankedCandidates(nBest: number): Shape {
  const columns = ['id', 'segment', 'rank', 'translation', 'utility', 'count'];
  const recordsOf = (row: ResultRow) =>
    (row.segments.length > 0 ? row.segments : [{ translation: '', candidates: [] }]).flatMap((segment, index) => {
      const ranked = rankedOf(segment).slice(0, nBest);
      return ranked.map(({ text, utility, count }, rank) => {
        const line = [row.id, index, rank + 1, utility?.toFixed(2), text].join('\t');
        return { id: row.id, segment: index, rank: rank + 1, translation: text, utility, count, line };
      });
    });
  return { columns, textColumn: 'line', recordsOf };
}

/** Refuses a pair of options that cannot be written, so that a job can ask before it starts. */
export function checkShape({ format, nBest }: OutputShape): void {
  if (nBest === undefined || format !== 'submission') return;
  throw new InputError('A submission has one translation for each row. Leave out --n-best, or choose another format.');
}

export interface OutputShape extends Pick<Layout, 'byteOrderMark'> {
  format: Format;
  /** Keeps this many of each segment's candidates; in a table or a text file each is then a row. */
  nBest?: number;
  /** When false, a job that is not done is refused. */
  partial?: boolean;
  /** Writes the source and the input's other columns. Default: as the job was submitted. */
  keepColumns?: boolean;
}

/** Small batches keep the encoded text of rows with all their candidates small. */
const rowsInBatch = 256;

/** The rows that are ready, as `writeRecords` and `encodeRecords` of `#corpus` take them. */
export async function openResults(
  store: JobStore,
  id: string,
  { format, nBest, partial = true, byteOrderMark, ...asked }: OutputShape,
) {
  checkShape({ format, nBest });
  const stored = await openJob(store, id);
  const report = await stored.report().find();
  if (!report && !partial) {
    throw new JobStateError(`Job ${id} is not done. Wait for it, or ask for partial results: the rows that are ready.`);
  }
  const corrections = await Corrections.of(stored);
  // What can be seen to be lost is refused now, and not in the middle of a download.
  const [fixes] = await Promise.all([corrections.checkWhole(), readyWindows(stored)]);
  const keep = asked.keepColumns ?? stored.job.settings.columns.keepColumns;
  const { kept, types, recordOf } = recordsFor(stored, keep);
  const isLeftOut = { source: !keep, error: report?.flags.failed === 0, corrected: fixes.size === 0, segments: true };
  let shape: Shape = {
    columns: [...ownFields.filter((field) => !isLeftOut[field as keyof typeof isLeftOut]), ...kept],
    types,
    textColumn: 'translation',
    recordsOf: (row) => ({ ...recordOf(row), flags: row.flags.join(' ') }),
  };
  if (format === 'jsonl') {
    const best = (segment: Segment) => ({ ...segment, candidates: segment.candidates!.slice(0, nBest) });
    shape.recordsOf = (row) => ({ ...recordOf(row), segments: row.segments.map(best) });
  } else if (nBest !== undefined) {
    shape = rankedCandidates(nBest);
  }

  const { recordsOf, ...layout } = shape;
  async function* batches() {
    const range = { candidates: format === 'jsonl' || nBest !== undefined, keepColumns: keep };
    for await (const rows of rowsOf(stored, range, corrections)) {
      for (let i = 0; i < rows.length; i += rowsInBatch) yield rows.slice(i, i + rowsInBatch).flatMap(recordsOf);
    }
  }
  return { batches: batches(), layout: { ...layout, byteOrderMark } };
}
