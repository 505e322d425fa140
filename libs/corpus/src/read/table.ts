import { InputError } from '#errors';
import type { TableRecord } from '../cells.js';
import { idColumns, textColumns, translationColumns } from '../columns.js';
import { formatOfName } from '../formats.js';
import { readAtf } from './atf.js';
import type { Contents, TableOptions } from './contents.js';
import { detectFormat, detectionReach, type InputFormat, namedFormat } from './detect.js';
import { keyByHeader } from './header.js';
import { readJsonLines } from './json-lines.js';
import { readLines } from './lines.js';
import { nestedColumnsOf } from './nested.js';
import { peek } from './peek.js';
import { type Input, OpenInput } from './input.js';

export interface Table extends Contents {
  /** The file as messages name it. */
  name: string;
  format: InputFormat;
  /** Fields inside the first records' cells, such as `translation.en`. Each can be chosen as a column. */
  nestedColumns: string[];
  batches: AsyncIterable<TableRecord[]>;
  /** Releases the file. Reading `batches` to the end, or leaving the loop, does so too. */
  close(this: void): Promise<void>;
}

const nestedReach = 100;

function readText(lines: AsyncIterable<string[]>, column: string): Contents {
  async function* batches() {
    for await (const batch of lines) yield batch.map((text) => ({ [column]: text }));
  }
  return { columns: [column], batches: batches() };
}

async function readContents(
  opened: OpenInput,
  expected: readonly string[],
  options: TableOptions,
): Promise<[InputFormat, Contents]> {
  const { name, bytes } = opened;
  // With no header, a cell that reads "text" or "1" is data like any other.
  const names = options.header === false ? [] : [...expected, ...idColumns, ...textColumns, ...translationColumns];
  let format = namedFormat(name);
  if (format === 'xlsx')
    return [format, await (await import('./xlsx/table.js')).readXlsx(opened, names, expected, options)];
  if (options.sheet !== undefined)
    throw new InputError(`${name} is no .xlsx workbook, so it has no sheets. Leave out --sheet.`);
  if (format === 'parquet') return [format, await (await import('./parquet.js')).readParquet(opened)];

  const { head, all: lines } = await peek(readLines(bytes, name), detectionReach);
  if (format === undefined || format === 'txt') {
    format = detectFormat(head, { ...options, name, names, wantsLines: expected.includes('text') });
  }
  if (format === 'txt') return [format, readText(lines, options.header === false ? '1' : 'text')];
  if (format === 'atf') return [format, readAtf(lines, name)];
  if (format === 'jsonl') return [format, await readJsonLines(lines, name)];
  const { readDelimited } = await import('./delimited.js');
  const rows = readDelimited(lines, format === 'tsv' ? '\t' : ',', names, name, options);
  return [format, await keyByHeader(rows, names, name, options)];
}

/** Opens any supported file. `expected` names columns, besides the usual ones, by which its header is recognised. */
export async function openTable(
  input: Input,
  expected: readonly string[] = [],
  options: TableOptions = {},
): Promise<Table> {
  const opened = new OpenInput(input);
  const close = () => opened.close();
  try {
    const [format, contents] = await readContents(opened, expected, options);
    const canNest = format === 'jsonl' || format === 'parquet';
    const { head, all } = await peek(contents.batches, canNest ? nestedReach : 0);
    async function* batches() {
      try {
        for await (const batch of all) if (batch.length > 0) yield batch;
      } finally {
        await close();
      }
    }
    return { ...contents, name: opened.name, format, nestedColumns: nestedColumnsOf(head), batches: batches(), close };
  } catch (error) {
    await close();
    throw error;
  }
}

/** The names of a workbook's visible sheets. Other files have none. */
export async function listSheets(input: Input): Promise<string[]> {
  const opened = new OpenInput(input);
  if (formatOfName(opened.name) !== 'xlsx') return [];
  const { openWorkbook } = await import('./xlsx/workbook.js');
  const sheets = await openWorkbook(opened).finally(() => opened.close());
  return sheets.filter(({ isHidden }) => !isHidden).map(({ name }) => name);
}
