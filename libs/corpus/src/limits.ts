import { LimitError } from '#errors';

/** What every format's reader holds a row to. Below these, time and memory grow in step with the input. */
export const limits = { rowBytes: 16_000_000, columns: 2000, depth: 64, nameLength: 1000, idLength: 1000 };

/** Excel's width. A row may be padded to it with empty cells. */
export const maxCells = 16_384;

export const tooLong = (where: string) =>
  new LimitError(`${where}: over ${limits.rowBytes / 1e6} MB. Break it into shorter rows.`);

export const tooWide = (where: string) =>
  new LimitError(`${where}: over ${limits.columns} columns. Leave out those that you do not need.`);

export const tooDeep = (where: string) =>
  new LimitError(`${where}: nested over ${limits.depth} levels deep. Flatten it.`);

export function isTooDeep(value: unknown, levels = limits.depth): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return levels === 0 || Object.values(value).some((inner) => isTooDeep(inner, levels - 1));
}

/** About the size of a row as JSON, with its id, its kept columns and their names. */
export function bytesOf(value: unknown): number {
  if (typeof value === 'string') return Buffer.byteLength(value) + 3;
  if (typeof value !== 'object' || value === null) return 8;
  let bytes = 2;
  if (Array.isArray(value)) for (const item of value) bytes += bytesOf(item);
  else for (const [key, item] of Object.entries(value)) bytes += bytesOf(key) + bytesOf(item);
  return bytes;
}
