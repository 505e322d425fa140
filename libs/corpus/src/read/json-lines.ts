import { InputError, LimitError, messageOf } from '#errors';
import { isRecord, numberCell, type TableRecord } from '../cells.js';
import { isTooDeep, limits, tooDeep, tooWide } from '../limits.js';
import type { Contents } from './contents.js';
import { peek } from './peek.js';

const columnReach = 1000;

/** Rewrites each number that a double cannot hold, such as a 64-bit id, as an `ExactNumber`. */
function markExactNumbers(line: string): string {
  if (!/\d[\d.]{15}|\d[eE]\+?\d{3}/.test(line)) return line;
  // Strings are followed by their quotes: a pattern for a whole string overflows the stack on a long one.
  let isInString = false;
  return line.replace(/\\.|"|-?\d[\d.eE+-]*/g, (token) => {
    if (token === '"') isInString = !isInString;
    if (isInString || token === '"') return token;
    const cell = numberCell(token);
    return typeof cell === 'number' ? token : JSON.stringify(cell);
  });
}

function parseRecord(line: string, where: () => string): TableRecord {
  let value: unknown;
  let fault = 'it is not an object';
  try {
    value = JSON.parse(markExactNumbers(line));
  } catch (error) {
    fault = messageOf(error);
  }
  if (!isRecord(value)) {
    throw new InputError(`${where()}: not JSON Lines (${fault}). Write one whole JSON object on each line.`);
  }
  if (isTooDeep(value)) throw tooDeep(where());
  return value;
}

/** The columns are the keys of the first thousand records. Later ones may have others, up to the limit on width. */
export async function readJsonLines(lines: AsyncIterable<string[]>, name: string): Promise<Contents> {
  let number = 0;
  const where = () => `${name}, line ${number}`;
  const keys = new Set<string>();
  function addKeys(record: TableRecord): TableRecord {
    for (const key in record) {
      if (keys.add(key).size > limits.columns) throw tooWide(`${where()}, with the lines above`);
      if (key.length > limits.nameLength)
        throw new LimitError(`${where()}: a key is over ${limits.nameLength} characters. Shorten it.`);
    }
    return record;
  }
  async function* records() {
    for await (const batch of lines) {
      const parsed: TableRecord[] = [];
      for (const line of batch) {
        number++;
        if (line.trim() !== '') parsed.push(addKeys(parseRecord(line, where)));
      }
      yield parsed;
    }
  }
  const { head, all } = await peek(records(), columnReach);
  return { columns: [...new Set(head.flatMap(Object.keys))], batches: all };
}
