import { fieldOf, isNested, isRecord, type TableRecord } from '../cells.js';
import { limits } from '../limits.js';

/** A column's cell, or with a dotted name such as `translation.en` a field inside one. Inside null is null. */
export function valueAt(value: unknown, path: string): unknown {
  if (!isNested(value)) return value === null ? null : undefined;
  const own = fieldOf(value, path);
  if (own !== undefined) return own;
  // A key may have dots of its own.
  for (let dot = path.indexOf('.'); dot >= 0; dot = path.indexOf('.', dot + 1)) {
    const inner = valueAt(fieldOf(value, path.slice(0, dot)), path.slice(dot + 1));
    if (inner !== undefined) return inner;
  }
  return undefined;
}

/** The dotted names of the single values inside these records' cells. */
export function nestedColumnsOf(records: readonly TableRecord[]): string[] {
  const names = new Set<string>();
  function visit(value: unknown, path: string): void {
    if (names.size === limits.columns || path.length > limits.nameLength) return;
    if (!isNested(value)) names.add(path);
    else if (isRecord(value)) for (const key in value) visit(value[key], `${path}.${key}`);
  }
  for (const record of records) for (const key in record) if (isNested(record[key])) visit(record[key], key);
  return [...names];
}
