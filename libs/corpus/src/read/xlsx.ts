import readWorkbook from 'read-excel-file/node';
import { InputError, messageOf } from '#errors';
import { cellText } from '../cells.js';
import { countNamed, headerReach, type SheetRow } from './header.js';

// A workbook is unzipped and parsed whole, at many times its size.
const maxBytes = 50_000_000;

async function readSheets(chunks: AsyncIterable<Buffer>, name: string) {
  const parts: Buffer[] = [];
  let size = 0;
  for await (const chunk of chunks) {
    size += chunk.length;
    if (size > maxBytes)
      throw new InputError(`${name} is over ${maxBytes / 1e6} MB. Save it as CSV, which has no limit.`);
    parts.push(chunk);
  }
  try {
    // Numbers keep their digits, since a long id would not survive as a double.
    return await readWorkbook(Buffer.concat(parts), { trim: false, parseNumber: (digits) => digits });
  } catch (error) {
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
