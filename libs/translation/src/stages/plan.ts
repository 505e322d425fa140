import type { Pair, Row } from '#corpus';
import type { Job } from '#schemas';
import { widthOf } from '#search';
import { openInput } from '../submit/input.js';
import type { Plan, PlannedRow } from '../objects/schemas.js';
import type { StoredJob } from '../objects/stored-job.js';
import type { Watch } from '#jobs';
import { Clock } from './clock.js';
import { exactMatchesOf, glossaryOf } from '../knowledge/indexes.js';
import { OtherColumns } from './other-columns.js';
import { splitKnowing } from './segments.js';
import { cutShards, shareOfShard } from './shards.js';

/** A window ends at the first of these. They bound the wait for partial results and the memory to assemble them. */
const windowLimits = { rows: 4096, shards: 32, candidateBytes: 12e6, rowBytes: 8e6 };

class Window {
  readonly rows: PlannedRow[] = [];
  /** Equal segments share one `at`, which is filled in when the shards are cut. */
  private readonly segments = new Map<string, { source: string; bytes: number; at: [number, number] }>();
  private readonly shareOf: (bytes: number) => number;
  private readonly draws: number;
  private shards = 0;
  private bytes = 0;
  private rowBytes = 0;

  constructor(private readonly stored: StoredJob) {
    const { settings } = stored.job;
    this.shareOf = shareOfShard(settings);
    this.draws = Math.max(1, widthOf(settings.recipe.searches) * settings.models.length);
  }

  get isFull(): boolean {
    const { rows, shards, candidateBytes, rowBytes } = windowLimits;
    if (this.rowBytes >= rowBytes) return true;
    return this.rows.length >= rows || this.shards >= shards || this.bytes * this.draws >= candidateBytes;
  }

  add(row: Omit<PlannedRow, 'segments'>, known: Map<string, string>): void {
    const split = splitKnowing(row.source, this.stored.job.settings, known);
    const segments = split.map((one) => (one.translation ? one : { ...one, at: this.placeOf(one.source) }));
    this.rows.push({ ...row, segments });
    this.bytes += row.source.length;
    this.rowBytes += row.id.length + row.source.length + (row.reference?.length ?? 0);
  }

  async write(window: number): Promise<Plan['windows'][number]> {
    const shards = cutShards([...this.segments.values()], this.shareOf);
    shards.forEach((segments, shard) => segments.forEach(({ at }, index) => at.splice(0, 2, shard, index)));
    await Promise.all([
      this.stored.plannedWindow(window).write({ rows: this.rows }),
      ...shards.map((segments, shard) =>
        this.stored.shard({ window, shard }).write({ segments: segments.map(({ source }) => source) }),
      ),
    ]);
    const sizes = shards.map((all) => ({
      segments: all.length,
      bytes: all.reduce((sum, { bytes }) => sum + bytes, 0),
    }));
    return { rows: this.rows.length, shards: sizes };
  }

  private placeOf(source: string): [number, number] {
    let segment = this.segments.get(source);
    if (!segment) {
      segment = { source, bytes: Buffer.byteLength(source), at: [0, 0] };
      this.segments.set(source, segment);
      this.shards += this.shareOf(segment.bytes);
    }
    return segment.at;
  }
}

function plannedRow(row: Row | Pair, position: number, job: Job): Omit<PlannedRow, 'segments'> {
  const { id, columns } = row;
  const source = 'text' in row ? row.text : row.source;
  if ('text' in row) return { position, id, source, columns };
  const kept = columns && { ...columns, [job.settings.columns.referenceColumn!]: row.translation };
  return { position, id, source, reference: row.translation, columns: kept };
}

/** Streams the input into windows and shards. The plan is written last, so no model runs on input with a fault. */
export async function plan(stored: StoredJob, watch: Watch): Promise<void> {
  const { job } = stored;
  const clock = new Clock(watch);
  const known = await exactMatchesOf(stored);
  await glossaryOf(stored);
  const reading = { ...job.settings.columns, keepColumns: true, allowEmpty: true };
  const input = await openInput(await stored.checkedFile('input'), reading);
  const windows: Plan['windows'] = [];
  const others = new OtherColumns(stored, input.otherColumns);
  let window = new Window(stored);
  let position = 0;
  for await (const batch of input.batches) {
    for (const read of batch) {
      const { columns, ...row } = plannedRow(read, position++, job);
      if (others.add(columns!)) await others.write();
      window.add(row, known);
      if (window.isFull) {
        windows.push(await window.write(windows.length));
        window = new Window(stored);
      }
      if (clock.needsPause) await clock.pause();
    }
  }
  if (window.rows.length > 0) windows.push(await window.write(windows.length));
  await others.write();
  const columns = { columns: [...others.names], columnTypes: input.columnTypes, columnSpans: others.spans };
  await stored.planSlot().write({ windows, ...columns, seconds: clock.seconds });
}
