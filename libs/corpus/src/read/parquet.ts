import { type FileHandle, mkdtemp, open, rm, stat, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parquetReadObjects, parquetSchema } from 'hyparquet';
import type { AsyncBuffer, FileMetaData } from 'hyparquet';
import { compressors } from 'hyparquet-compressors';
import { InputError, messageOf } from '#errors';
import type { TableRecord } from '../cells.js';
import { isGzipped } from '../formats.js';
import { bytesOf, isTooDeep, limits, tooDeep, tooLong } from '../limits.js';
import { columnTypeOf, converterOf } from '../parquet/columns.js';
import { readFooter } from '../parquet/footer.js';
import { isDecimal } from '../parquet/leaves.js';
import { checkGroup } from '../parquet/pages.js';
import type { Contents } from './contents.js';
import type { OpenInput } from './input.js';

const batchRows = 1024;

/** Parquet is read from its end, so a stream is first copied to a file, which lasts as long as its handle. */
async function openSeekable({ path, name, bytes }: OpenInput): Promise<FileHandle> {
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
      if (!(start >= 0 && start <= end && end <= size)) throw new RangeError('it points past its own end');
      const bytes = new Uint8Array(end - start);
      await handle.read(bytes, 0, bytes.length, start);
      return bytes.buffer;
    },
  };
}

/** hyparquet would round decimals to doubles and times to milliseconds, so it is asked for the stored integers. */
function exactReading(metadata: FileMetaData) {
  const stored = (value: unknown) => value;
  const bare = { converted_type: undefined, logical_type: undefined };
  const schema = metadata.schema.map((element) => (isDecimal(element) ? { ...element, ...bare } : element));
  const parsers = {
    timestampFromMilliseconds: stored,
    timestampFromMicroseconds: stored,
    timestampFromNanoseconds: stored,
    dateFromDays: stored,
  };
  return { metadata: { ...metadata, schema }, parsers, compressors, utf8: false };
}

/** Reads one row group at a time. */
async function readContents(file: AsyncBuffer, name: string, unreadable: (error: unknown) => never): Promise<Contents> {
  const metadata = await readFooter(file, name);
  const tree = parquetSchema(metadata);
  const nodes = tree.children;
  const columns = nodes.map(({ element }) => element.name);
  const converters = nodes.map((node) => converterOf(node, 'toCell'));
  const reading = exactReading(metadata);

  function toRecord(values: TableRecord, position: number): TableRecord {
    if (columns.some((column) => values[column] === undefined)) throw new Error('a column is cut short');
    const record = Object.fromEntries(columns.map((column, i) => [column, converters[i](values[column])]));
    if (isTooDeep(record)) throw tooDeep(`${name}, record ${position + 1}`);
    if (bytesOf(record) > limits.rowBytes) throw tooLong(`${name}, record ${position + 1}`);
    return record;
  }
  async function* batches() {
    let rowStart = 0;
    try {
      for (const group of metadata.row_groups) {
        await checkGroup(file, tree, group, name);
        const rowEnd = rowStart + Number(group.num_rows);
        const rows = await parquetReadObjects({ ...reading, file, rowStart, rowEnd });
        for (let at = 0; at < rows.length; at += batchRows) {
          yield rows.slice(at, at + batchRows).map((row, i) => toRecord(row, rowStart + at + i));
        }
        rowStart = rowEnd;
      }
      if (rowStart !== Number(metadata.num_rows))
        throw new Error(`it has ${rowStart} of its ${metadata.num_rows} rows`);
    } catch (error) {
      unreadable(error);
    }
  }
  const columnTypes = Object.fromEntries(nodes.map((node) => [node.element.name, columnTypeOf(node)]));
  return { columns, columnTypes, batches: batches() };
}

export async function readParquet(opened: OpenInput): Promise<Contents> {
  function unreadable(error: unknown): never {
    if (error instanceof InputError) throw error;
    throw new InputError(`${opened.name} is not readable Parquet (${messageOf(error)}). Copy or export it again.`);
  }
  const handle = await openSeekable(opened);
  opened.onClose(() => handle.close());
  return readContents(await bufferOver(handle), opened.name, unreadable).catch(unreadable);
}
