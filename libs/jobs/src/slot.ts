import { prettifyError, type ZodType } from 'zod';
import { messageOf } from '#errors';
import type { Store } from '#store';

/** The version of every stored object. docs/architecture.md says what may change without raising it. */
const format = 1;

export type Reader = <T extends object>(slot: Slot<T>) => Promise<T>;

/** The place of one JSON object in the store, with the schema that it is held to. */
export class Slot<T extends object> {
  constructor(
    private readonly store: Store,
    readonly key: string,
    private readonly schema: ZodType<T>,
  ) {}

  async exists(): Promise<boolean> {
    return (await this.store.head(this.key)) !== undefined;
  }

  async find(): Promise<T | undefined> {
    const bytes = await this.store.get(this.key);
    return bytes && this.parse(bytes.toString());
  }

  async read(): Promise<T> {
    return this.parse((await this.bytes()).toString());
  }

  async bytes(): Promise<Buffer> {
    const bytes = await this.store.get(this.key);
    if (!bytes) throw this.damaged('it is missing');
    return bytes;
  }

  write(value: T): Promise<void> {
    return this.store.put(this.key, this.encode(value));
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

  private damaged(reason: string): Error {
    return new Error(
      `${this.key} in ${this.store.location} is damaged: ${reason}. Delete the job and submit it again.`,
    );
  }
}
