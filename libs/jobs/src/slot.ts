import { crc32 } from 'node:zlib';
import { prettifyError, type ZodType } from 'zod';
import { DamagedError, messageOf, RemakableError } from '#errors';
import type { Store } from '#store';

/** The version of every stored object. docs/reference/store.md says what may change without raising it. */
const format = 1;

/** An object starts with the checksum of all that follows it. Those of the first release have none. */
const checksumStart = '{"crc32":"';
const headOf = (rest: string | Buffer) => `${checksumStart}${crc32(rest).toString(16).padStart(8, '0')}",`;
const headLength = headOf('').length;
const hasChecksum = (bytes: Buffer) => bytes.toString('latin1', 0, checksumStart.length) === checksumStart;

/** For `catch`: takes a damaged object for a missing one. */
export function unlessDamaged(error: unknown): undefined {
  if (error instanceof DamagedError) return undefined;
  throw error;
}

export type Reader = <T extends object>(slot: Slot<T>) => Promise<T>;

/** The place of one JSON object in the store, with the schema that it is held to. */
export class Slot<T extends object> {
  constructor(
    private readonly store: Store,
    readonly key: string,
    private readonly schema: ZodType<T>,
    /** What to do if it is damaged. Without one, the job's kind can make the object again. */
    private readonly cure?: string,
  ) {}

  async exists(): Promise<boolean> {
    return (await this.store.head(this.key)) !== undefined;
  }

  async find(): Promise<T | undefined> {
    const bytes = await this.store.get(this.key);
    return bytes && this.parse(this.verified(bytes).toString());
  }

  async read(): Promise<T> {
    return this.parse((await this.bytes()).toString());
  }

  async bytes(): Promise<Buffer> {
    const bytes = await this.store.get(this.key);
    if (!bytes) throw this.damaged('it is missing');
    return this.verified(bytes);
  }

  /** Whether it is there and whole. One that is damaged is removed, so that it is made again. */
  async keepIfWhole(): Promise<boolean> {
    const bytes = await this.store.get(this.key);
    try {
      if (bytes && !hasChecksum(this.verified(bytes))) this.parse(bytes.toString());
      return bytes !== undefined;
    } catch (error) {
      unlessDamaged(error);
      await this.store.delete(this.key);
      return false;
    }
  }

  write(value: T): Promise<void> {
    return this.store.put(this.key, this.withChecksum(value));
  }

  /** Writes it unless it is there, and gives whichever value then stands. */
  async claim(value: T): Promise<T> {
    return (await this.store.claim(this.key, this.withChecksum(value))) ? value : this.read();
  }

  protected encode(value: T): string {
    return JSON.stringify({ format, ...value });
  }

  protected parse(json: string): T {
    let value: { format?: number } | null;
    try {
      value = JSON.parse(json);
    } catch (error) {
      throw this.damaged(messageOf(error));
    }
    if (value?.format === undefined) throw this.damaged('it has no format version');
    if (value.format !== format) {
      throw new Error(`${this.key} has format ${value.format}, and this Karum reads format ${format}. Upgrade Karum.`);
    }
    const result = this.schema.safeParse(value);
    if (!result.success) throw this.damaged(prettifyError(result.error).slice(0, 300));
    return result.data;
  }

  damaged(reason: string): DamagedError {
    const fault = `${this.key} in ${this.store.location} is damaged: ${reason}.`;
    if (this.cure) return new DamagedError(`${fault} ${this.cure}`);
    return new RemakableError(`${fault} karum jobs retry ${this.key.split('/')[1]} makes it again.`);
  }

  private withChecksum(value: T): string {
    const rest = this.encode(value).slice(1);
    return headOf(rest) + rest;
  }

  private verified(bytes: Buffer): Buffer {
    if (!hasChecksum(bytes) || bytes.toString('latin1', 0, headLength) === headOf(bytes.subarray(headLength)))
      return bytes;
    throw this.damaged('its checksum is wrong');
  }
}
