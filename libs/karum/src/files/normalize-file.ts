import { checkOutput, type Input, keepColumns, openRows, openTranslations, writeRecords } from '#corpus';
import type { RowOptions, Written } from '#corpus';
import { InputError } from '#errors';
import { presetNames, presets } from '#text';

export interface NormalizeOptions extends RowOptions {
  preset: string;
  side: 'source' | 'target';
  output?: string;
  format?: string;
}

/** Writes `{id, text}` for each row of a file: its source normalised, or its translation tidied. */
export async function normalizeFile(input: Input, options: NormalizeOptions): Promise<Written> {
  const name = presetNames.find((known) => known === options.preset);
  if (!name) throw new InputError(`There is no preset "${options.preset}". Use one of: ${presetNames.join(', ')}.`);
  const rewrite = options.side === 'source' ? presets[name].normalize : presets[name].tidy;
  const rows = await (options.side === 'source'
    ? openRows(input, options)
    : openTranslations(input, { ...options, translationColumn: options.textColumn }));
  const kept = keepColumns(['id', 'text'], options.keepColumns ? rows.otherColumns : [], rows.columnTypes);
  const known = new Set(rows.otherColumns);

  async function* records(isTable: boolean) {
    for await (const batch of rows.batches) {
      const late = isTable
        ? batch.flatMap(({ columns = {} }) => Object.keys(columns)).find((key) => !known.has(key))
        : undefined;
      if (late !== undefined) {
        throw new InputError(
          `${rows.name} has the key "${late}" only far down, too late for a table's header. Write JSON Lines, or add it to the first record.`,
        );
      }
      yield batch.map((row) =>
        kept.add({ id: row.id, text: rewrite('text' in row ? row.text : row.translation) }, row.columns),
      );
    }
  }
  const output = { path: options.output, format: options.format, inputs: [input] };
  try {
    const isTable = !['jsonl', 'txt', 'submission'].includes(await checkOutput(output));
    return await writeRecords(records(isTable), { ...output, ...kept, textColumn: 'text' });
  } finally {
    await rows.close();
  }
}
