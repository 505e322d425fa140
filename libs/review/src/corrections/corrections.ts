// Corrections lie outside every selection and retry, and each is a new object, so no writer can undo another's.
import { randomBytes } from 'node:crypto';
import { Readable } from 'node:stream';
import { DamagedError } from '#errors';
import { type Reader, unlessDamaged } from '#jobs';
import type { ResultRow, Segment, SegmentPlace } from '#schemas';
import { joinVerdicts, type StoredJob } from '#translation';

/** A row's corrected translations by segment, with holes for the others. */
type Fixes = string[];

/** Nothing can make a correction again, so each is stored twice. */
const copiesOf = (stem: string) => [`${stem}.json`, `${stem}.copy.json`];

function correct({ source, candidates, ...machine }: Segment, translation: string): Segment {
  return { source, translation, confidence: 1, flags: [], corrected: true, machine, ...(candidates && { candidates }) };
}

/** A job's corrections as they stood when they were listed. Objects are named `POSITION-SEGMENT-VERSION-RANDOM`. */
export class Corrections {
  /** The last object of each segment, by position and segment. */
  private readonly latest = new Map<number, Map<number, { name: string; version: number }>>();
  /** Why a correction cannot be read, by `POSITION-SEGMENT`. */
  private readonly damage = new Map<string, DamagedError>();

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
        const translation = await this.translationOf({ position, segment }, name);
        if (translation === undefined) continue;
        found.set(position, Object.assign(found.get(position) ?? [], { [segment]: translation }));
      }
    };
    const touched = [...positions].filter((position) => this.latest.has(position));
    await Readable.from(touched).forEach(readRow, { concurrency: 32 });
    return found;
  }

  /** All the corrections, for an output. A damaged one throws, or the machine's text would silently take its place. */
  async checkWhole(): Promise<Map<number, Fixes>> {
    const found = await this.ofRows();
    const [error] = this.damage.values();
    if (error) throw error;
    return found;
  }

  /** A segment whose correction is damaged is flagged `failed`, with the reason. */
  async apply(rows: ResultRow[]): Promise<ResultRow[]> {
    if (this.latest.size === 0) return rows;
    const found = await this.ofRows(rows.map(({ position }) => position));
    return rows.map((row) => {
      if (!this.latest.has(row.position)) return row;
      const fixes = found.get(row.position);
      const segments = row.segments.map((segment, i): Segment => {
        const error = this.damage.get(`${row.position}-${i}`)?.message;
        if (error) return { ...segment, confidence: 0, flags: ['failed'], error };
        return fixes && i in fixes ? correct(segment, fixes[i]) : segment;
      });
      if (segments.every((segment, i) => segment === row.segments[i])) return row;
      const verdict = joinVerdicts(row.source, segments, this.stored.job.settings);
      return { ...row, ...verdict, corrected: fixes && true, segments };
    });
  }

  /** With no translation, the machine's stands again. */
  async add({ position, segment }: SegmentPlace, translation?: string): Promise<void> {
    const version = (this.latest.get(position)?.get(segment)?.version ?? 0) + 1;
    const correction = { translation, created: new Date().toISOString() };
    const names = copiesOf(`${position}-${segment}-${version}-${randomBytes(4).toString('hex')}`);
    await Promise.all(names.map((name) => this.stored.correction(name).write(correction)));
  }

  private async translationOf({ position, segment }: SegmentPlace, name: string): Promise<string | undefined> {
    const cure = `Correct segment ${segment} of the row at position ${position} again, or withdraw its correction.`;
    const [first, copy] = copiesOf(name.split('.')[0]).map((key) => this.stored.correction(key, cure));
    try {
      return (await this.read(first)).translation;
    } catch (error) {
      if (!(error instanceof DamagedError)) throw error;
      const other = await this.read(copy).catch(unlessDamaged);
      if (!other) this.damage.set(`${position}-${segment}`, error);
      return other?.translation;
    }
  }
}
