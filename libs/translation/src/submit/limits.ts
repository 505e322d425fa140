import { bytesOf, pathAndName } from '#corpus';
import { LimitError } from '#errors';
import type { serverLimits, Settings } from '#schemas';
import { widthOf } from '#search';
import { isPairs, pairsIn, type PairsInput } from '../knowledge/read.js';
import { isTexts, type JobInput, openInput } from './input.js';
import { overSize } from '#jobs';

export type Limits = typeof serverLimits;

export function checkRecipe({ recipe, models }: Settings, limits: Limits): void {
  const candidates = widthOf(recipe.searches) * models.length;
  if (candidates > limits.candidates) {
    throw new LimitError(
      `${candidates} beams and samples for each segment are over the limit of ${limits.candidates}. Use a smaller recipe or fewer models.`,
    );
  }
  if (Math.max(recipe.minNewTokens, recipe.maxNewTokens ?? 0) > limits.newTokens) {
    throw new LimitError(`The recipe is over the limit of ${limits.newTokens} new tokens. Ask for fewer.`);
  }
}

/** A job stores every column, each cell with its column's name, and so may take this many times the limit of a file. */
const expansion = 8;

type Texts = { id?: string; columns?: object } & ({ text: string } | { source: string; translation: string });

/** The rows' bytes are summed too, since Parquet and xlsx store a text once however often it is used. */
async function measure(
  { name, batches }: { name: string; batches: AsyncIterable<Texts[]> | Texts[][] },
  limits: Limits,
  keepsColumns = false,
): Promise<void> {
  let [rows, total, others] = [0, 0, 0];
  for await (const batch of batches) {
    for (const row of batch) {
      const texts = 'text' in row ? [row.text] : [row.source, row.translation];
      const bytes = Math.max(...texts.map((text) => Buffer.byteLength(text)));
      rows++;
      total += bytes;
      others += bytesOf([row.id, row.columns]);
      if (keepsColumns && bytesOf(row) > limits.wholeRowBytes) {
        throw new LimitError(
          `${name}, row ${rows}: with its kept columns, the row is over the limit of ${limits.wholeRowBytes} bytes. Remove the large ones.`,
        );
      }
      if (bytes > limits.rowBytes) {
        throw new LimitError(
          `${name}, row ${rows}: the text is over the limit of ${limits.rowBytes} bytes. Divide it into rows.`,
        );
      }
    }
    if (rows > limits.rows) throw new LimitError(`${name} is over the limit of ${limits.rows} rows. Divide it.`);
    if (Math.max(total, others / expansion) > limits.fileBytes) throw overSize(name, limits.fileBytes);
  }
}

/** Reads the files through, so that a fault anywhere in them refuses the job and never reaches a reducer. */
export async function checkRows(input: JobInput, memory: PairsInput | undefined, settings: Settings, limits: Limits) {
  const inline = (texts: readonly string[]) => ({ name: 'texts', batches: [texts.map((text) => ({ text }))] });
  const rows = isTexts(input) ? inline(input) : await openInput(input, { ...settings.columns, keepColumns: true });
  await measure(rows, limits, settings.columns.keepColumns);
  if (memory === undefined) return;
  const pairs = { name: isPairs(memory) ? 'corrections' : pathAndName(memory).name, batches: [await pairsIn(memory)] };
  await measure(pairs, { ...limits, fileBytes: limits.memoryBytes });
}
