import { InputError } from '#errors';
import { idColumns, textColumns, translationColumns } from '../columns.js';
import { extensionOf, type FileFormat, formatOfName } from '../formats.js';
import type { Contents } from './contents.js';
import { dialectOf } from './dialect.js';
import { keyByHeader } from './header.js';
import { readJsonLines } from './json-lines.js';
import { readLines } from './lines.js';
import { peek, recordsIn } from './peek.js';
import { type Input, Source } from './source.js';

export interface Table extends Contents {
  /** The file as messages name it. */
  name: string;
  format: FileFormat;
  /** Releases the file. Reading `batches` to the end, or leaving the loop, does so too. */
  close(this: void): Promise<void>;
}

const unsupported = /^(xls[bm]?|ods|odt|numbers|docx?|rtf|pdf|zip|7z|tar|tgz|bz2|xz|zst|arrow|xml|tmx|xliff?|html?)$/;

/** Standard input and names such as `train.en` hold text, unless the first line is a JSON object or a known header. */
function guessFormat(line: string, names: readonly string[]): FileFormat {
  if (/^\{\s*"[^"]*"\s*:/.test(line)) return 'jsonl';
  const { delimiter, width, isKnown } = dialectOf([line], ',', names);
  const isHeader = isKnown && width > 1 && !/[.!?]$|\S+ \S+ \S+ /.test(line.replaceAll(`${delimiter} `, delimiter));
  return isHeader ? 'csv' : 'txt';
}

async function* asRecords(lines: AsyncIterable<string[]>) {
  for await (const batch of lines) yield batch.map((text) => ({ text }));
}

async function readContents(source: Source, names: readonly string[]): Promise<[FileFormat, Contents]> {
  const { name, bytes } = source;
  const extension = extensionOf(name);
  if (unsupported.test(extension)) {
    throw new InputError(
      `${name}: .${extension} files are not read. Save it as CSV, TSV, JSON Lines, text, xlsx or Parquet.`,
    );
  }
  const named = extension === 'json' ? 'jsonl' : formatOfName(name);
  if (named === 'parquet') return [named, await (await import('./parquet.js')).readParquet(source)];
  if (named === 'xlsx') {
    const rows = await (await import('./xlsx.js')).readXlsx(bytes, names, name);
    return [named, await keyByHeader([rows], names, name)];
  }
  const { head, all: lines } = await peek(readLines(bytes, name), recordsIn(1));
  const format = named ?? guessFormat(head[0]?.[0] ?? '', names);
  if (format === 'txt') return [format, { columns: ['text'], batches: asRecords(lines) }];
  if (format === 'jsonl') return [format, await readJsonLines(lines, name)];
  const { readDelimited } = await import('./delimited.js');
  return [format, await keyByHeader(readDelimited(lines, format === 'tsv' ? '\t' : ',', names, name), names, name)];
}

/** Opens any supported file. `expected` names columns, besides the usual ones, by which its header is recognised. */
export async function openTable(input: Input, expected: readonly string[] = []): Promise<Table> {
  const source = new Source(input);
  const close = () => source.close();
  try {
    const names = [...expected, ...idColumns, ...textColumns, ...translationColumns];
    const [format, contents] = await readContents(source, names);
    async function* batches() {
      try {
        for await (const batch of contents.batches) if (batch.length > 0) yield batch;
      } finally {
        await close();
      }
    }
    return { name: source.name, format, columns: contents.columns, batches: batches(), close };
  } catch (error) {
    await close();
    throw error;
  }
}
