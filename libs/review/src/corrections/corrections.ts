// Corrections lie outside every selection and retry, and each is a new object, so no writer can undo another's.
import { Readable } from 'node:stream';
import { DamagedError } from '#errors';
import { type Reader, unlessDamaged } from '#jobs';
import type { CorrectionHistory, ResultRow, Segment, SegmentPlace } from '#schemas';
import { joinVerdicts, type StoredJob } from '#translation';

/** A row's corrected translations by segment, with holes for the others. */
export type Fixes = string[];

/** Nothing can make a correction again, so each is stored twice. */
const copiesOf = (stem: string) => [`${stem}.json`, `${stem}.copy.json`];

function correct({ source, candidates, ...machine }: Segment, translation: string): Segment {
  return { source, translation, confidence: 1, flags: [], corrected: true, machine, ...(candidates && { candidates }) };
}

/** One correction or withdrawal. `stem` is the name that its two objects share. */
interface Version {
  stem: string;
  version: number;
}

const versionsInHistory = 100;

/**
 * A job's corrections as they stood when they were listed. Objects are named `POSITION-SEGMENT-VERSION`. Earlier
 * releases added `-RANDOM`, and of two such with one version the last by name stands.
 */
export class Corrections {
  /** Each segment's versions, oldest first, by position and segment. */
  private readonly versions = new Map<number, Map<number, Version[]>>();
  /** Why a correction cannot be read, by `POSITION-SEGMENT`. */
  private readonly damage = new Map<string, DamagedError>();

  private constructor(
    private readonly stored: StoredJob,
    private readonly read: Reader,
    names: string[],
  ) {
    const stems = [...new Set(names.map((name) => name.split('.')[0]))];
    const listed = stems.map((stem) => ({ stem, numbers: stem.split('-', 3).map(Number) }));
    for (const { stem, numbers } of listed.sort((a, b) => a.numbers[2] - b.numbers[2])) {
      const [position, segment, version] = numbers;
      this.note({ position, segment }, { stem, version });
    }
  }

  static async of(stored: StoredJob, read: Reader = (slot) => slot.read()): Promise<Corrections> {
    return new Corrections(stored, read, await stored.store.names(stored.correctionFolder));
  }

  /** The sum of the segments' versions. */
  get changes(): number {
    const segments = [...this.versions.values()].flatMap((row) => [...row.values()]);
    return segments.reduce((sum, versions) => sum + versions.at(-1)!.version, 0);
  }

  /** 0 for a segment that nobody has corrected. */
  versionOf(place: SegmentPlace): number {
    return this.versionsOf(place).at(-1)?.version ?? 0;
  }

  /** Newest first. */
  historyOf(place: SegmentPlace, count = versionsInHistory): Promise<CorrectionHistory['versions']> {
    const entryOf = async (entry: Version) => {
      const content = await this.contentOf(place, entry).catch(unlessDamaged);
      return { version: entry.version, ...(content ?? { error: 'Both copies of this version are damaged.' }) };
    };
    return Promise.all(this.versionsOf(place).slice(-count).reverse().map(entryOf));
  }

  /** The corrections in force, by position. A row with none is absent. */
  async ofRows(positions: Iterable<number> = this.versions.keys()): Promise<Map<number, Fixes>> {
    const found = new Map<number, Fixes>();
    const readRow = async (position: number) => {
      for (const [segment, versions] of this.versions.get(position)!) {
        const { translation } = await this.contentOf({ position, segment }, versions.at(-1)!).catch(
          (error: unknown) => {
            if (!(error instanceof DamagedError)) throw error;
            this.damage.set(`${position}-${segment}`, error);
            return { translation: undefined };
          },
        );
        if (translation === undefined) continue;
        found.set(position, Object.assign(found.get(position) ?? [], { [segment]: translation }));
      }
    };
    const touched = [...positions].filter((position) => this.versions.has(position));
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
    if (this.versions.size === 0) return rows;
    const found = await this.ofRows(rows.map(({ position }) => position));
    return rows.map((row) => {
      if (!this.versions.has(row.position)) return row;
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

  /**
   * Writes the segment's next version, and says whether it did: the store lets only one writer have each name. With no
   * translation, the machine's stands again.
   */
  async add(place: SegmentPlace, translation?: string): Promise<boolean> {
    const version = this.versionOf(place) + 1;
    const stem = `${place.position}-${place.segment}-${version}`;
    const [first, copy] = this.slotsOf(place, stem);
    const standing = await first.claim({ translation, created: new Date().toISOString() });
    this.note(place, { stem, version });
    if (standing.translation !== translation) return false;
    await copy.write(standing);
    return true;
  }

  private versionsOf({ position, segment }: SegmentPlace): Version[] {
    return this.versions.get(position)?.get(segment) ?? [];
  }

  private note(place: SegmentPlace, version: Version): void {
    const versions = this.versionsOf(place);
    versions.push(version);
    const row = this.versions.get(place.position) ?? new Map<number, Version[]>();
    this.versions.set(place.position, row.set(place.segment, versions));
    this.damage.delete(`${place.position}-${place.segment}`);
  }

  private slotsOf({ position, segment }: SegmentPlace, stem: string) {
    const cure = `Correct segment ${segment} of the row at position ${position} again, or withdraw its correction.`;
    return copiesOf(stem).map((name) => this.stored.correction(name, cure));
  }

  private async contentOf(place: SegmentPlace, { stem }: Version) {
    const [first, copy] = this.slotsOf(place, stem);
    try {
      return await this.read(first);
    } catch (error) {
      const other = unlessDamaged(error) ?? (await this.read(copy).catch(unlessDamaged));
      if (!other) throw error;
      return other;
    }
  }
}
