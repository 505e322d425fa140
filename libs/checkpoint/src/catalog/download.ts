import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { writeWhole } from '#store';
import type { Contents } from './contents.js';

export interface RemoteFile {
  name: string;
  /** Makes the file appear at a path, whole or not at all. */
  saveAs(path: string): Promise<void>;
}

interface Mirror {
  /** The remote folder, for messages. */
  place: string;
  folder: string;
  contents: Contents;
  only?: string[];
  list(): Promise<RemoteFile[]>;
}

/** Downloads what a local copy lacks. A complete copy costs no request. */
export async function mirror({ place, folder, contents, only, ...remote }: Mirror): Promise<string> {
  const present = existsSync(folder) ? readdirSync(folder).filter((name) => existsSync(join(folder, name))) : [];
  if (contents.isComplete(present, folder)) return folder;
  const listing = new Map((await remote.list()).map((file) => [file.name, file]));
  for (const name of contents.pick([...listing.keys()], place)) {
    if (!present.includes(name) && (!only || only.includes(name))) await listing.get(name)!.saveAs(join(folder, name));
  }
  return folder;
}

const quietBytes = 10_000_000;
const megabytes = (bytes: number) => Math.round(bytes / 1e6);

/**
 * Writes a download, with a progress bar on a terminal. Processes that start together each write their own draft,
 * which costs traffic but needs no lock that a killed one could leave behind.
 */
export async function download(
  path: string,
  file: { label: string; size: number; body: AsyncIterable<Uint8Array> },
): Promise<void> {
  const bar = process.stderr.isTTY && file.size > quietBytes ? await startBar(file.label, file.size) : undefined;
  async function* counted() {
    let done = 0;
    for await (const chunk of file.body) {
      done += chunk.length;
      bar?.update(megabytes(done));
      yield chunk;
    }
    if (done !== file.size) throw new Error(`The download of ${file.label} broke off. Try again.`);
  }
  try {
    await writeWhole(path, counted());
  } finally {
    bar?.stop();
  }
}

async function startBar(label: string, size: number) {
  const { SingleBar } = (await import('cli-progress')).default;
  const bar = new SingleBar({ format: '{label} [{bar}] {value} of {total} MB', barsize: 20, linewrap: true });
  bar.start(megabytes(size), 0, { label });
  return bar;
}
