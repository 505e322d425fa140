import { type FileHandle, mkdtemp, open, rm, stat, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type AsyncBuffer, parquetMetadataAsync, parquetReadObjects, parquetSchema } from 'hyparquet';
import { compressors } from 'hyparquet-compressors';
import { InputError, messageOf } from '#errors';
import { cellText } from '../cells.js';
import { isGzipped } from '../formats.js';
import type { Source } from './source.js';
import type { Contents, TableRecord } from './contents.js';

const batchRows = 4096;

/** Parquet is read from its end, so a stream is first copied to a file, which lasts as long as its handle. */
async function openSeekable({ path, name, bytes }: Source): Promise<FileHandle> {
  const isFile = (await stat(path).catch(() => undefined))?.isFile();
  if (isFile && !isGzipped(name)) return open(path);
  const folder = await mkdtemp(join(tmpdir(), 'karum-'));
  try {
    await writeFile(join(folder, 'input'), bytes);
    return await open(join(folder, 'input'));
  } finally {
    await rm(folder, { recursive: true });
  }
}

async function bufferOver(handle: FileHandle): Promise<AsyncBuffer> {
  const { size } = await handle.stat();
  return {
    byteLength: size,
    async slice(start, end = size) {
      const bytes = new Uint8Array(end - start);
      await handle.read(bytes, 0, bytes.length, start);
      return bytes.buffer;
    },
  };
}

/** A value as JSON can hold it. */
function plain(value: unknown): unknown {
  if (typeof value === 'bigint') return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
  if (typeof value !== 'object' || value === null) return value ?? null;
  if (value instanceof Date) return cellText(value);
  if (Array.isArray(value)) return value.map(plain);
  const record = value as TableRecord;
  for (const key of Object.keys(record)) record[key] = plain(record[key]);
  return record;
}

/** Reads one row group at a time. */
export async function readParquet(source: Source): Promise<Contents> {
  const unreadable = (error: unknown): never => {
    throw new InputError(`${source.name} is not readable Parquet (${messageOf(error)}). Copy or export it again.`);
  };
  const handle = await openSeekable(source);
  source.onClose(() => handle.close());
  const file = await bufferOver(handle);
  const metadata = await parquetMetadataAsync(file).catch(unreadable);

  async function* batches() {
    let rowStart = 0;
    for (const group of metadata.row_groups) {
      const rowEnd = rowStart + Number(group.num_rows);
      const records = await parquetReadObjects({ file, metadata, compressors, rowStart, rowEnd }).catch(unreadable);
      for (let i = 0; i < records.length; i += batchRows) yield plain(records.slice(i, i + batchRows)) as TableRecord[];
      rowStart = rowEnd;
    }
  }
  return { columns: parquetSchema(metadata).children.map(({ element }) => element.name), batches: batches() };
}
