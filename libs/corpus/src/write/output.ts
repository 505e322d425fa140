import { constants, createWriteStream, fstatSync, type Stats } from 'node:fs';
import { access, chmod, realpath, stat, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { pipeline as connect, type Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { createGzip } from 'node:zlib';
import { InputError, messageOf } from '#errors';
import { isS3, makeFolder, makeWhole, openObject, writeWhole } from '#store';
import { extensionOf, findFormat, type Format, formatNames, formatOfName, isGzipped } from '../formats.js';
import { type Input, pathAndName } from '../read/input.js';
import { encodeRecords } from './encode.js';
import type { Batches, Layout } from './layout.js';

export interface OutputOptions {
  /** A path or an `s3://` address. Without one, or with `-`, standard output. */
  path?: string;
  /** A `--format` name. Without one the extension decides, and standard output gets text. */
  format?: string;
  /** The files that the output must not replace. */
  inputs: readonly (Input | undefined)[];
}

const statOf = (path: string) => stat(path).catch(() => undefined);

const isSame = (one: Stats, other?: Stats) => other?.dev === one.dev && other.ino === one.ino;

/** /dev/stdout leads to the file that the shell opened, whose earlier content must stay. */
const streamTo = (file: Stats) => [process.stdout, process.stderr].find(({ fd }) => isSame(file, fstatSync(fd)));

function outputFormat({ path = '-', format }: OutputOptions): Format {
  const byName = () => (path === '-' || extensionOf(path) === '' ? 'txt' : formatOfName(path));
  const found = format === undefined ? byName() : findFormat(format);
  if (found) return found;
  if (format !== undefined)
    throw new InputError(`There is no format "${format}". Use one of: ${formatNames.join(', ')}.`);
  throw new InputError(
    `The name ${path} gives no format. Change its extension, or give --format: ${formatNames.join(', ')}.`,
  );
}

async function isInput(path: string, existing: Stats | undefined, input: string): Promise<boolean> {
  if (isS3(path)) return path === input;
  if (!existing?.isFile()) return false;
  const other = input === '-' ? fstatSync(0) : await statOf(input);
  return isSame(existing, other);
}

async function prepareFolder(path: string): Promise<void> {
  const existing = await statOf(path);
  if (existing?.isDirectory() || path.endsWith('/'))
    throw new InputError(`The output ${path} is a folder. Name a file.`);
  if (existing && streamTo(existing)) return;
  try {
    await makeFolder(dirname(path));
    if (existing) await access(path, constants.W_OK);
    // A file is replaced by a draft beside it, which for a link is in another folder.
    if (!existing || existing.isFile()) await access(dirname(existing ? await realpath(path) : path), constants.W_OK);
  } catch (error) {
    throw new InputError(`Cannot write ${path} (${messageOf(error)}). Choose another place.`);
  }
}

/** Refuses an output that could not or must not be written, so that a long job can ask before it starts. */
export async function checkOutput(options: OutputOptions): Promise<Format> {
  const { path = '-', inputs } = options;
  const format = outputFormat(options);
  if (path === '-') return format;
  // The folder is made first, since a path such as new/../in.csv leads nowhere until then.
  if (!isS3(path)) await prepareFolder(path);
  const existing = await statOf(path);
  for (const input of inputs) {
    if (input !== undefined && (await isInput(path, existing, pathAndName(input).path))) {
      throw new InputError(
        `The output ${path} would replace the input ${pathAndName(input).name}. Choose another name.`,
      );
    }
  }
  return format;
}

async function replaceFile(path: string, bytes: Readable): Promise<void> {
  if (isS3(path)) {
    const { store, key } = await openObject(path);
    return store.put(key, bytes);
  }
  const existing = await statOf(path);
  // A pipe or a device, such as /dev/null, is written to and never replaced.
  if (existing && !existing.isFile()) return pipeline(bytes, createWriteStream(path));
  if (!existing) return writeWhole(path, bytes);
  const redirected = streamTo(existing);
  if (redirected) return pipeline(bytes, redirected, { end: false });
  await makeWhole(await realpath(path), async (draft) => {
    // The new content of a private file is private while it is written too.
    await writeFile(draft, bytes, { flush: true, mode: 0o600 });
    await chmod(draft, existing.mode);
  });
}

/** Writes bytes that are already in the output's format, zipped if the name says so. A file appears whole or not at all. */
export async function writeBytes(bytes: Readable, options: OutputOptions): Promise<void> {
  await checkOutput(options);
  const { path = '-' } = options;
  if (path === '-') return pipeline(bytes, process.stdout, { end: false });
  return replaceFile(path, isGzipped(path) ? connect(bytes, createGzip(), () => {}) : bytes);
}

export interface Written {
  /** How many cells of CSV or TSV were given an apostrophe. `guardNotice` puts it in words. */
  guardedCells: number;
}

/** Writes records to a file, whole or not at all, or to standard output. */
export async function writeRecords(batches: Batches, options: OutputOptions & Layout): Promise<Written> {
  let guardedCells = 0;
  const layout = { ...options, onGuard: () => guardedCells++ };
  await writeBytes(encodeRecords(batches, outputFormat(options), layout), options);
  return { guardedCells };
}
