import { Unzip, UnzipInflate } from 'fflate';
import readWorkbook from 'read-excel-file/node';
import { InputError, LimitError, messageOf } from '#errors';
import { cellText } from '../cells.js';
import { countNamed, headerReach, type SheetRow } from './header.js';

// A workbook is unzipped and parsed whole, at many times its size.
const maxBytes = 50_000_000;
const maxUnzippedBytes = 200_000_000;

/** The sizes that a zip file states may be false, so its parts are unzipped and counted, by the reader's own library. */
function checkUnzipped(zipped: Buffer, name: string): void {
  let size = 0;
  const unzip = new Unzip((part) => {
    part.ondata = (_, chunk) => void (size += chunk?.length ?? 0);
    part.start();
  });
  unzip.register(UnzipInflate);
  const step = 16_384;
  for (let at = 0; at < zipped.length; at += step) {
    unzip.push(zipped.subarray(at, at + step));
    if (size > maxUnzippedBytes) {
      throw new LimitError(`${name} is over ${maxUnzippedBytes / 1e6} MB when unzipped. Save it as CSV.`);
    }
  }
}

async function readSheets(chunks: AsyncIterable<Buffer>, name: string) {
  const parts: Buffer[] = [];
  let size = 0;
  for await (const chunk of chunks) {
    size += chunk.length;
    if (size > maxBytes) throw new LimitError(`${name} is over ${maxBytes / 1e6} MB. Save it as CSV.`);
    parts.push(chunk);
  }
  const zipped = Buffer.concat(parts);
  try {
    checkUnzipped(zipped, name);
    // Numbers keep their digits, since a long id would not survive as a double.
    return await readWorkbook(zipped, { trim: false, parseNumber: (digits) => digits });
  } catch (error) {
    if (error instanceof LimitError) throw error;
    throw new InputError(
      `${name} is not a readable workbook (${messageOf(error)}). Save it again as .xlsx, with no password.`,
    );
  }
}

/** The rows of the one sheet that has a known column, or else of the first that has any rows. */
export async function readXlsx(
  chunks: AsyncIterable<Buffer>,
  names: readonly string[],
  name: string,
): Promise<SheetRow[]> {
  const sheets = (await readSheets(chunks, name)).map(({ sheet, data }) => ({
    sheet,
    rows: data
      .map((cells, i) => ({ line: i + 1, cells: cells.map(cellText) }))
      .filter(({ cells }) => cells.some((cell) => cell !== '')),
  }));
  const tables = sheets.filter(({ rows }) =>
    rows.slice(0, headerReach).some(({ cells }) => countNamed(cells, names) > 0),
  );
  if (tables.length > 1) {
    const listed = tables.map(({ sheet }) => `"${sheet}"`).join(', ');
    throw new InputError(
      `${name} has a table on several sheets: ${listed}. Save the one you mean as a file of its own.`,
    );
  }
  return (tables[0] ?? sheets.find(({ rows }) => rows.length > 0))?.rows ?? [];
}
