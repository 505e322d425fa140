import { bytesOf, type TableRecord } from '#corpus';
import type { StoredJob } from '../objects/stored-job.js';

/** An object of columns ends at the first of these. */
const limits = { rows: 4096, bytes: 1e6 };

/** Stores the input's other columns apart from its texts: no later stage reads them, and any output can have them. */
export class OtherColumns {
  readonly names: Set<string>;
  readonly spans: [number, number][] = [];
  private rows: TableRecord[] = [];
  private start = 0;
  private bytes = 0;

  constructor(
    private readonly stored: StoredJob,
    names: string[],
  ) {
    this.names = new Set(names);
  }

  /** Takes the next row's, and says whether it is time to `write`. */
  add(columns: TableRecord): boolean {
    for (const name in columns) this.names.add(name);
    this.bytes += bytesOf(columns);
    return this.rows.push(columns) >= limits.rows || this.bytes >= limits.bytes;
  }

  async write(): Promise<void> {
    const { rows, start } = this;
    [this.rows, this.start, this.bytes] = [[], start + rows.length, 0];
    if (rows.length === 0 || this.names.size === 0) return;
    this.spans.push([start, this.start]);
    await this.stored.columns(start).write({ rows });
  }
}
