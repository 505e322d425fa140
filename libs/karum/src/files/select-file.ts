import { z } from 'zod';
import { findColumn, idColumns, type Input, openTable, type TableRecord, writeRecords } from '#corpus';
import { InputError, parseInput } from '#errors';
import { select, type SelectOptions } from '#mbr';

const poolSchema = z.object({
  id: z.union([z.string(), z.number(), z.bigint()], { error: 'expected a string' }).optional(),
  source: z.string().nullish(),
  candidates: z.array(z.string(), { error: 'expected a list of texts, as in {"id": "1", "candidates": ["a", "b"]}' }),
});

interface SelectFileOptions extends Omit<SelectOptions, 'source'> {
  /** Its extension gives the format. Default: standard output, with one translation a line. */
  output?: string;
}

function selectRecord(record: TableRecord, position: number, file: string, options: SelectOptions) {
  const where = `${file}, record ${position + 1}`;
  const { id = position, source, candidates: texts } = parseInput(poolSchema, record, where);
  try {
    const draws = texts.map((text) => ({ text }));
    const { candidates, confidence } = select(draws, { ...options, source: source ?? undefined });
    return {
      id: String(id),
      translation: candidates.at(0)?.text ?? '',
      confidence,
      candidates: candidates.map(({ text, count, utility }) => ({ text, count, utility })),
    };
  } catch (error) {
    throw error instanceof InputError ? new InputError(`${where}: ${error.message}`) : error;
  }
}

/** Selects from each pool of a file, in order and in flat memory. */
export async function selectFile(input: Input, { output, ...options }: SelectFileOptions = {}): Promise<void> {
  const { name, columns, batches } = await openTable(input);
  const idColumn = findColumn(columns, idColumns) ?? 'id';
  async function* selections() {
    let position = 0;
    for await (const batch of batches) {
      yield batch.map((record) => selectRecord({ ...record, id: record[idColumn] }, position++, name, options));
    }
  }
  const layout = { columns: ['id', 'translation', 'confidence'], textColumn: 'translation' };
  await writeRecords(selections(), { path: output, inputs: [input], ...layout });
}
