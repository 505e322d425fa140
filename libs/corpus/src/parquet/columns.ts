import type { SchemaElement, SchemaTree } from 'hyparquet';
import { isListLike, isMapLike } from 'hyparquet/src/schema.js';
import type { TableRecord } from '../cells.js';
import type { ColumnType } from '../column-types.js';
import { leafCodec } from './leaves.js';

type Convert = (value: unknown) => unknown;
type Direction = 'toCell' | 'fromCell';

const listOf =
  (item: Convert): Convert =>
  (list) =>
    Array.from(list as unknown[], (value) => item(value));

/** A variant has no schema to go by. */
const variantCell: Convert = (value) =>
  JSON.parse(JSON.stringify(value, (_, inner) => (typeof inner === 'bigint' ? { $number: String(inner) } : inner)));

function oneValue(node: SchemaTree, direction: Direction): Convert {
  const { element, children } = node;
  if (children.length === 0) return leafCodec(element)[direction] as Convert;
  if (element.logical_type?.type === 'VARIANT') return variantCell;
  const inner = children[0].children;
  if (isListLike(node))
    return inner.length === 1 ? listOf(converterOf(inner[0], direction)) : converterOf(children[0], direction);
  if (isMapLike(node)) {
    const item = converterOf(inner[1], direction);
    return (map) => Object.fromEntries(Object.entries(map as TableRecord).map(([key, value]) => [key, item(value)]));
  }
  const fields = children.map((child) => [child.element.name, converterOf(child, direction)] as const);
  return (struct) => Object.fromEntries(fields.map(([name, field]) => [name, field((struct as TableRecord)[name])]));
}

/** Turns a column's values into cells or back, through its lists, maps and structs. */
export function converterOf(node: SchemaTree, direction: Direction): Convert {
  const one = oneValue(node, direction);
  const convert = node.element.repetition_type === 'REPEATED' ? listOf(one) : one;
  return (value) => (value === null || value === undefined ? null : convert(value));
}

/** Whether the writer can take the column back. It lacks the lists of older writers, and a map's keys are text. */
function isWritable(node: SchemaTree): boolean {
  const { element, children } = node;
  if (element.repetition_type === 'REPEATED' || element.logical_type?.type === 'VARIANT') return false;
  if (isListLike(node)) return children[0].children.length === 1 && isWritable(children[0].children[0]);
  if (!isMapLike(node)) return children.every(isWritable);
  const [key, value] = children[0].children;
  return key.element.converted_type === 'UTF8' && isWritable(value);
}

/** INT96 is no longer written. */
const nanoseconds = {
  type: 'INT64',
  logical_type: { type: 'TIMESTAMP', isAdjustedToUTC: false, unit: 'NANOS' },
} as const;

function writableElement(element: SchemaElement): SchemaElement {
  if (element.type === 'INT96') return { ...element, ...nanoseconds };
  if (element.logical_type?.type !== 'INTEGER') return element;
  // hyparquet-writer encodes this logical type so that Arrow refuses the file. Its older name says the same.
  const { isSigned, bitWidth } = element.logical_type;
  const converted = `${isSigned ? 'INT' : 'UINT'}_${bitWidth}` as SchemaElement['converted_type'];
  return { ...element, logical_type: undefined, converted_type: converted };
}

const elementsOf = (node: SchemaTree): SchemaElement[] => [
  writableElement(node.element),
  ...node.children.flatMap(elementsOf),
];

export function columnTypeOf(node: SchemaTree): ColumnType {
  if (!isWritable(node)) return { kind: 'text' };
  return { kind: node.children.length === 0 ? leafCodec(node.element).kind : undefined, parquet: elementsOf(node) };
}
