import { randomUUID } from 'node:crypto';
import { mkdir, readdir, rename, rm, stat, writeFile } from 'node:fs/promises';
import { hostname } from 'node:os';
import { dirname, join } from 'node:path';
import { codeOf } from '#errors';
import type { Body } from './store.js';

// A draft's name says which process writes it, so that the draft of a killed one can be told from a live one.
const draftName = /^\.karum-(?<host>.*)-(?<pid>\d+)-[\da-f-]{36}$/;
const swept = new Set<string>();

export const isDraft = (name: string): boolean => draftName.test(name);

export const draftBeside = (path: string): string =>
  join(dirname(path), `.karum-${hostname()}-${process.pid}-${randomUUID()}`);

const remove = (path: string) => rm(path, { force: true, recursive: true });

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === 'EPERM';
  }
}

async function sweep(folder: string): Promise<void> {
  if (swept.has(folder)) return;
  swept.add(folder);
  for (const name of await readdir(folder)) {
    const writer = draftName.exec(name)?.groups;
    if (writer?.host === hostname() && !isAlive(Number(writer.pid))) await remove(join(folder, name));
  }
}

/** Node's recursive mkdir never returns under a folder that exists and yet answers ENOENT, as /proc does. */
export async function makeFolder(folder: string): Promise<void> {
  const exists = async () => (await stat(folder).catch(() => undefined))?.isDirectory();
  if (folder === dirname(folder) || (await exists())) return;
  await makeFolder(dirname(folder));
  try {
    await mkdir(folder);
  } catch (error) {
    if (!(await exists())) throw error;
  }
}

/** Lends a path beside `path`, and removes what is left there. So are the drafts of killed processes. */
export async function withDraft<T>(path: string, use: (draft: string) => Promise<T>): Promise<T> {
  const folder = dirname(path);
  await makeFolder(folder);
  await sweep(folder);
  const draft = draftBeside(path);
  return use(draft).finally(() => remove(draft));
}

/** Has `make` write a file or folder under another name, then puts it in place. */
export function makeWhole(path: string, make: (draft: string) => Promise<void>): Promise<void> {
  return withDraft(path, async (draft) => {
    await make(draft);
    await rename(draft, path);
  });
}

/** Writes a file whole or not at all. */
export function writeWhole(path: string, body: Body): Promise<void> {
  return makeWhole(path, (draft) => writeFile(draft, body, { flush: true }));
}
