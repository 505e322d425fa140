import { InputError, messageOf } from '#errors';
import { peek, recordsIn } from './peek.js';
import type { Contents, TableRecord } from './contents.js';

const columnReach = 1000;

/** An integer that a double cannot hold, such as a 64-bit id, is read as its digits. */
function quoteLongIntegers(line: string): string {
  if (!/:\s*-?\d{16}/.test(line)) return line;
  return line.replace(/"(?:[^"\\]|\\.)*"|-?\d[\d.eE+-]*/g, (token) =>
    /^-?\d+$/.test(token) && !Number.isSafeInteger(Number(token)) ? `"${token}"` : token,
  );
}

function parseRecord(line: string, number: number, name: string): TableRecord {
  let fault = 'it is not an object';
  try {
    const value: unknown = JSON.parse(quoteLongIntegers(line));
    if (typeof value === 'object' && value !== null && !Array.isArray(value)) return value as TableRecord;
  } catch (error) {
    fault = messageOf(error);
  }
  throw new InputError(`${name}, line ${number}: not JSON Lines (${fault}). Write one whole JSON object on each line.`);
}

/** The columns are the keys of the first thousand records. */
export async function readJsonLines(lines: AsyncIterable<string[]>, name: string): Promise<Contents> {
  async function* records() {
    let number = 0;
    for await (const batch of lines) {
      const parsed: TableRecord[] = [];
      for (const line of batch) {
        number++;
        if (line.trim() !== '') parsed.push(parseRecord(line, number, name));
      }
      yield parsed;
    }
  }
  const { head, all } = await peek(records(), recordsIn(columnReach));
  return { columns: [...new Set(head.flat().slice(0, columnReach).flatMap(Object.keys))], batches: all };
}
