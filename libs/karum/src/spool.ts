import { rmSync } from 'node:fs';
import { mkdtemp, stat, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type Input, readBytes, pathAndName } from '#corpus';

export async function isPipe(path: string): Promise<boolean> {
  if (path === '-') return true;
  const found = await stat(path).catch(() => undefined);
  return found !== undefined && !found.isFile() && !found.isDirectory();
}

/** A job reads its files more than once, so standard input and pipes are first copied to a temporary folder. */
export class Spool {
  private readonly folders: string[] = [];

  async rereadable(input: Input): Promise<Input> {
    const { path, name } = pathAndName(input);
    if (!(await isPipe(path))) return input;
    const copy = await this.newPath();
    // The copy keeps the pipe's name, so zipped bytes must stay zipped: a name with no extension leaves them so.
    await writeFile(copy, readBytes({ path, name: 'a pipe' }));
    return { path: copy, name };
  }

  async newPath(): Promise<string> {
    const folder = await mkdtemp(join(tmpdir(), 'karum-'));
    if (this.folders.push(folder) === 1) process.once('exit', this.remove);
    return join(folder, 'copy');
  }

  readonly remove = (): void => {
    process.off('exit', this.remove);
    for (const folder of this.folders) rmSync(folder, { recursive: true, force: true });
  };
}
