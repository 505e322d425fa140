// Corrections lie outside every selection and retry, and each is a new object, so no writer can undo another's.
import { randomBytes } from 'node:crypto';
import { Readable } from 'node:stream';
import type { ResultRow, Segment, SegmentPlace } from '#schemas';
import { joinVerdicts, type StoredJob } from '#translation';
import { type Reader } from '#jobs';

/** A row's corrected translations by segment, with holes for the others. */
type Fixes = string[];

function correct({ source, candidates, ...machine }: Segment, translation: string): Segment {
  return { source, translation, confidence: 1, flags: [], corrected: true, machine, ...(candidates && { candidates }) };
}

/** A job's corrections as they stood when they were listed. Objects are named `POSITION-SEGMENT-VERSION-RANDOM.json`. */
export class Corrections {
  /** The last object of each segment, by position and segment. */
  private readonly latest = new Map<number, Map<number, { name: string; version: number }>>();

  private constructor(
    private readonly stored: StoredJob,
    private readonly read: Reader,
    names: string[],
  ) {
    for (const name of names) {
      const [position, segment, version] = name.split('-', 3).map(Number);
      const row = this.latest.get(position) ?? new Map<number, { name: string; version: number }>();
      if (version >= (row.get(segment)?.version ?? 0)) this.latest.set(position, row.set(segment, { name, version }));
    }
  }

  static async of(stored: StoredJob, read: Reader = (slot) => slot.read()): Promise<Corrections> {
    return new Corrections(stored, read, await stored.store.names(stored.correctionFolder));
  }

  /** The corrections in force, by position. A row with none is absent. */
  async ofRows(positions: Iterable<number> = this.latest.keys()): Promise<Map<number, Fixes>> {
    const found = new Map<number, Fixes>();
    const readRow = async (position: number) => {
      for (const [segment, { name }] of this.latest.get(position)!) {
        const { translation } = await this.read(this.stored.correction(name));
        if (translation === undefined) continue;
        found.set(position, Object.assign(found.get(position) ?? [], { [segment]: translation }));
      }
    };
    const touched = [...positions].filter((position) => this.latest.has(position));
    await Readable.from(touched).forEach(readRow, { concurrency: 32 });
    return found;
  }

  async apply(rows: ResultRow[]): Promise<ResultRow[]> {
    if (this.latest.size === 0) return rows;
    const found = await this.ofRows(rows.map(({ position }) => position));
    return rows.map((row) => {
      const fixes = found.get(row.position);
      if (!fixes) return row;
      const segments = row.segments.map((segment, i) => (i in fixes ? correct(segment, fixes[i]) : segment));
      return { ...row, ...joinVerdicts(row.source, segments, this.stored.job.settings), corrected: true, segments };
    });
  }

  /** With no translation, the machine's stands again. */
  add({ position, segment }: SegmentPlace, translation?: string): Promise<void> {
    const version = (this.latest.get(position)?.get(segment)?.version ?? 0) + 1;
    const name = `${position}-${segment}-${version}-${randomBytes(4).toString('hex')}.json`;
    return this.stored.correction(name).write({ translation, created: new Date().toISOString() });
  }
}
