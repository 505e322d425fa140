import { InputError } from '#errors';
import { extensionOf, type FileFormat, formatOfName } from '../formats.js';
import { startsTablet } from './atf.js';
import type { ReadOptions } from './contents.js';
import { dialectOf } from './dialect.js';

export type InputFormat = FileFormat | 'atf';

const binary = /^(xls[bm]?|ods|odt|numbers|docx?|rtf|pdf|zip|7z|tar|tgz|bz2|xz|zst|arrow)$/;
const markup = /^(xml|tmx|xliff?|x?html?|md|mdx|markdown|srt|vtt|ass|ssa|sub|sbv|ttml|pot?)$/;

/** The format that a file's name gives, if any. Refuses those that Karum would mangle. */
export function namedFormat(name: string): InputFormat | undefined {
  const extension = extensionOf(name);
  const refusal = `${name}: .${extension} files are not read`;
  if (binary.test(extension))
    throw new InputError(`${refusal}. Save it as CSV, TSV, JSON Lines, text, xlsx or Parquet.`);
  if (markup.test(extension)) {
    throw new InputError(
      `${refusal}, since their markup would be translated with the text. Put the texts in a table. ` +
        'To treat it as plain lines, markup and all, rename it to .txt.',
    );
  }
  if (extension === 'atf') return 'atf';
  return extension === 'json' ? 'jsonl' : formatOfName(name);
}

/** How many lines `detectFormat` wants. CDLI's download has a page of catalogue above the first tablet. */
export const detectionReach = 100;

function isKnownHeader(line: string, names: readonly string[], only?: string): boolean {
  const { delimiter, width, isKnown } = dialectOf([line], only ?? ',', names);
  const isProse = /[.!?]$|\S \S+ \S+ /.test(line.slice(0, 1000).replaceAll(`${delimiter} `, delimiter));
  return isKnown && width > 1 && !isProse && delimiter === (only ?? delimiter);
}

/** Whether every line has the same number of tabs between its words. Indentation does not count. */
function hasTabColumns(lines: string[], least: number): boolean {
  const rows = lines.filter((line) => line.trim() !== '');
  const [width, ...others] = rows.map((row) => row.trimStart().split('\t', 100).length);
  return rows.length >= least && rows[0].trim().includes('\t') && others.every((other) => other === width);
}

interface Clues extends ReadOptions {
  name: string;
  /** Columns by which a header is recognised. */
  names: readonly string[];
  /** The user named the column `text`, which in a text file is the whole line. */
  wantsLines: boolean;
}

/**
 * What a .txt file, standard input or a name such as `train.en` holds. CDLI saves ATF as .txt, and Excel saves TSV so.
 * JSON Lines and CSV are looked for only where the name says nothing.
 */
export function detectFormat(head: string[], { name, names, header, wantsLines }: Clues): InputFormat {
  const [first = ''] = head;
  if (head.some(startsTablet)) return 'atf';
  if (header === false) return hasTabColumns(head, 1) ? 'tsv' : 'txt';
  if (isKnownHeader(first, names, '\t')) return 'tsv';
  if (formatOfName(name) === undefined) {
    if (/^\{\s*"[^"]*"\s*:/.test(first)) return 'jsonl';
    if (isKnownHeader(first, names)) return 'csv';
  }
  if (wantsLines || !hasTabColumns(head, 2)) return 'txt';
  throw new InputError(
    `${name} seems to have columns with tabs between. Give --no-header and --text-column 1 for the first, ` +
      'name a column of its header with --text-column, or give --text-column text to take each line whole.',
  );
}
