import { type Input, listSheets, openRows, openTable } from '#corpus';
import { InputError } from '#errors';
import type { Preview, Settings } from '#schemas';
import { presets } from '#text';
import { splitRow } from '../stages/segments.js';
import { isTexts, type JobInput } from './input.js';

const shown = { rows: 5, segments: 20, characters: 20_000 };

async function firstOf(input: Input, options: Settings['columns']) {
  const named = [options.idColumn, options.textColumn].filter((name) => name !== undefined);
  // Whatever is found before a fault is what a person needs in order to mend it.
  const found: Pick<Preview, 'columns' | 'nestedColumns' | 'sheets'> = { columns: [] };
  try {
    found.sheets = await listSheets(input);
    const table = await openTable(input, named, options);
    await table.close();
    Object.assign(found, { columns: table.columns, nestedColumns: table.nestedColumns });
    const { batches, idColumn, textColumn } = await openRows(input, { ...options, keepColumns: false });
    const rows = [];
    for await (const batch of batches) if (rows.push(...batch.slice(0, shown.rows)) >= shown.rows) break;
    return { ...found, idColumn, textColumn, rows };
  } catch (error) {
    if (error instanceof InputError) return { ...found, problem: error.message, rows: [] };
    throw error;
  }
}

/** An input's columns, and its first rows as a job with these settings would split and normalise them. */
export async function previewInput(input: JobInput, settings: Settings): Promise<Preview> {
  const { rows, ...found } = isTexts(input)
    ? { columns: [], rows: input.map((text, i) => ({ id: String(i), text })) }
    : await firstOf(input, settings.columns);
  const { preset } = settings;
  const { normalize } = presets[preset];
  const previewOf = ({ id, text }: { id: string; text: string }) => {
    const all = splitRow(text.slice(0, shown.characters), settings);
    const segments = all.slice(0, shown.segments).map(({ source }) => ({ source, normalised: normalize(source) }));
    return { id, segments, continues: all.length > shown.segments || text.length > shown.characters };
  };
  return { ...found, preset, rows: rows.slice(0, shown.rows).map(previewOf) };
}
