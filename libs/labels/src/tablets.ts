import { basename } from 'node:path';
import { cellText, findColumn, type Input, openPairs, openRows, type Rows, translationColumns } from '#corpus';
import { InputError } from '#errors';
import type { Preset } from '#text';
import { type LabelledPair, pairOf } from './records.js';

/** In a file of sentences these name the tablet, and `id` only the sentence. */
export const tabletColumns = ['tablet', 'text_id', 'oare_id'];

/** A text of a test or validation set. */
export interface TabletText {
  tablet: string;
  source: string;
  translation?: string;
}

/** Ids are compared whatever their case and the spaces round them. */
export const tabletKey = (tablet: string): string => tablet.trim().toLowerCase();

export function byTablet<T extends TabletText>(texts: readonly T[]): Map<string, T[]> {
  const tablets = new Map<string, T[]>();
  for (const text of texts) {
    const key = tabletKey(text.tablet);
    if (!tablets.get(key)?.push(text)) tablets.set(key, [text]);
  }
  return tablets;
}

/** A row with no id is a tablet of its own, under a name that no other file's rows have. */
export async function* withTablets<T extends { id: string; columns?: Record<string, unknown> }>(rows: Rows<T>) {
  const column = findColumn(rows.otherColumns, tabletColumns);
  let position = 0;
  for await (const batch of rows.batches) {
    for (const row of batch) {
      const named = (column && cellText(row.columns?.[column]).trim()) || (rows.hasIds && row.id.trim());
      yield { row, tablet: named || `${basename(rows.name)}:${position}` };
      position++;
    }
  }
}

/** The texts of test or validation sets, which need no translations. */
export async function readTexts(inputs: readonly Input[] = []): Promise<TabletText[]> {
  const texts: TabletText[] = [];
  for (const input of inputs) {
    const rows = await openRows(input, { keepColumns: true });
    const paired = findColumn(rows.otherColumns, translationColumns);
    for await (const { row, tablet } of withTablets(rows)) {
      texts.push({ tablet, source: row.text, translation: paired && cellText(row.columns?.[paired]) });
    }
  }
  return texts;
}

/** People's pairs in a preset's notation. A row that lacks either side is no pair. */
export async function readHumanPairs(inputs: readonly Input[] = [], preset: Preset): Promise<LabelledPair[]> {
  const pairs: LabelledPair[] = [];
  for (const input of inputs) {
    const rows = await openPairs(input, { keepColumns: true });
    const isOutput = ['confidence', 'flags'].every((column) => rows.otherColumns.includes(column));
    for await (const { row, tablet } of withTablets(rows)) {
      const origin = isOutput ? 'model' : row.columns?.origin;
      if (origin === 'model' || origin === 'synthetic' || origin === 'variant') {
        throw new InputError(
          `${rows.name} holds ${origin} pairs. Give it as human pairs only if people made them all.`,
        );
      }
      const source = preset.normalize(row.source);
      const translation = preset.tidy(row.translation);
      if (source && translation) pairs.push(pairOf('human', tablet, source, translation));
    }
  }
  return pairs;
}
