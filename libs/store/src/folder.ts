import { link, open, readdir, readFile, rm, stat } from 'node:fs/promises';
import { join, posix } from 'node:path';
import type { Readable } from 'node:stream';
import { codeOf, InputError, StoreError, StoreRefusedError } from '#errors';
import type { Body, ObjectInfo, Store } from './store.js';
import { draftBeside, isDraft, writeWhole } from './write-whole.js';

const noRoom = 'Free some space, as with karum storage free, or set KARUM_STORE to a larger disk.';
const noRight = 'Let this user read and write it, or set KARUM_STORE to another folder.';
/** The faults that waiting does not cure. */
const cures: Record<string, string> = { ENOSPC: noRoom, EDQUOT: noRoom, EACCES: noRight, EROFS: noRight };

export class FolderStore implements Store {
  constructor(readonly location: string) {}

  get(key: string): Promise<Buffer | undefined> {
    return this.ifPresent(readFile(this.path(key)));
  }

  async stream(key: string): Promise<Readable | undefined> {
    return (await this.ifPresent(open(this.path(key))))?.createReadStream();
  }

  async head(key: string): Promise<ObjectInfo | undefined> {
    const file = await this.ifPresent(stat(this.path(key)));
    if (!file?.isFile()) return undefined;
    return { key, size: file.size, etag: `${file.ino}-${file.size}-${file.mtimeMs}`, modified: file.mtimeMs };
  }

  put(key: string, body: Body): Promise<void> {
    return writeWhole(this.path(key), body).catch((error: unknown) => this.fail(error, key));
  }

  async claim(key: string, body: string): Promise<boolean> {
    const draft = draftBeside(this.path(key));
    try {
      await writeWhole(draft, body);
      await link(draft, this.path(key));
      return true;
    } catch (error) {
      return codeOf(error) === 'EEXIST' ? false : this.fail(error, key);
    } finally {
      await rm(draft, { force: true });
    }
  }

  async ping(): Promise<void> {
    await this.names('active');
  }

  async *list(folder: string): AsyncIterable<ObjectInfo> {
    for (const name of await this.names(folder)) {
      const key = posix.join(folder, name);
      const info = await this.head(key);
      if (info) yield info;
      else yield* this.list(key);
    }
  }

  async names(folder: string, after = ''): Promise<string[]> {
    const names = (await this.ifPresent(readdir(this.path(folder)))) ?? [];
    return names.filter((name) => name > after && !isDraft(name)).sort();
  }

  delete(key: string): Promise<void> {
    return rm(this.path(key), { force: true });
  }

  deleteFolder(folder: string): Promise<void> {
    // A writer may add a file while the folder is being emptied.
    return rm(this.path(folder), { force: true, recursive: true, maxRetries: 5 });
  }

  private path(key: string): string {
    if (key.split(/[/\\]/).includes('..')) throw new InputError(`${key} is outside the store`);
    return join(this.location, key);
  }

  private ifPresent<T>(reading: Promise<T>): Promise<T | undefined> {
    return reading.catch((error: unknown) => (codeOf(error) === 'ENOENT' ? undefined : this.fail(error)));
  }

  /** Errors that are not the file system's come from the body being written, and pass unchanged. */
  private fail(error: unknown, key = ''): never {
    if (!(error instanceof Error && 'syscall' in error)) throw error;
    const cure = cures[codeOf(error) ?? ''];
    if (cure) throw new StoreRefusedError(`Cannot use ${this.path(key)}: ${error.message}. ${cure}`, { cause: error });
    throw new StoreError(`cannot use the folder ${this.location}: ${error.message}`, { cause: error });
  }
}
