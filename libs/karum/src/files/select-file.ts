import { cellText, findColumn, idColumns, type Input, openTable, writeRecords, type Written } from '#corpus';
import { InputError } from '#errors';
import type { SelectOptions } from '#mbr';
import { selectRecord } from './select-record.js';

interface SelectFileOptions extends Omit<SelectOptions, 'source'> {
  /** Its extension gives the format. Default: standard output, with one translation a line. */
  output?: string;
}

/** Selects from each pool of a file, in order and in flat memory. */
export async function selectFile(input: Input, { output, ...options }: SelectFileOptions = {}): Promise<Written> {
  const { name, columns, batches, close } = await openTable(input);
  const idColumn = findColumn(columns, idColumns) ?? 'id';
  async function* selections() {
    let position = 0;
    for await (const batch of batches) {
      yield batch.map((record) => {
        const id = cellText(record[idColumn] ?? position);
        return { id, ...selectRecord(record, `${name}, record ${++position}`, options) };
      });
    }
    if (position === 0) throw new InputError(`${name} has no pools. Check that it is the right file.`);
  }
  const layout = { columns: ['id', 'translation', 'confidence'], textColumn: 'translation' };
  return writeRecords(selections(), { path: output, inputs: [input], ...layout }).finally(close);
}
