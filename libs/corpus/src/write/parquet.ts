import { parquetSchema } from 'hyparquet';
import { ByteWriter, ParquetWriter, type SchemaElement } from 'hyparquet-writer';
import { InputError } from '#errors';
import { cellText, fieldOf } from '../cells.js';
import type { CellKind, ColumnType } from '../column-types.js';
import { bytesOf } from '../limits.js';
import { converterOf } from '../parquet/columns.js';
import type { Batches, Layout } from './layout.js';

/** A row group ends at the first of these. */
const groupLimits = { rows: 16_384, bytes: 64e6 };

const localMilliseconds = { isAdjustedToUTC: false, unit: 'MILLIS' } as const;
const leaves: Record<CellKind, Omit<SchemaElement, 'name'>> = {
  text: { type: 'BYTE_ARRAY', converted_type: 'UTF8' },
  integer: { type: 'INT64' },
  number: { type: 'DOUBLE' },
  boolean: { type: 'BOOLEAN' },
  date: { type: 'INT32', converted_type: 'DATE' },
  time: { type: 'INT32', logical_type: { type: 'TIME', ...localMilliseconds } },
  timestamp: { type: 'INT64', logical_type: { type: 'TIMESTAMP', ...localMilliseconds } },
};
const leaf = (name: string, kind: CellKind): SchemaElement => ({ name, repetition_type: 'OPTIONAL', ...leaves[kind] });

interface Column {
  schema: SchemaElement[];
  /** Is given no null. */
  fromCell(cell: unknown): unknown;
}

/** Whatever has no type of its own is written as it would be in CSV. */
const textColumn = (name: string): Column => ({ schema: [leaf(name, 'text')], fromCell: cellText });

function declaredColumn(name: string, { kind = 'text', parquet }: ColumnType): Column {
  if (!parquet && kind === 'text') return textColumn(name);
  const [top, ...inner] = parquet ?? [leaf(name, kind)];
  // The writer's own copy of hyparquet may know fewer logical types than the reader's.
  const schema = [{ ...top, name }, ...inner] as SchemaElement[];
  const [node] = parquetSchema({ schema: [{ name: 'root', num_children: 1 }, ...schema] }).children;
  return { schema, fromCell: converterOf(node, 'fromCell') };
}

const inferable: { fits(cell: unknown): boolean; schema(name: string): SchemaElement[] }[] = [
  // Never integers: a column of confidences may begin with thousands of zeros.
  { fits: (cell) => typeof cell === 'number', schema: (name) => [leaf(name, 'number')] },
  { fits: (cell) => typeof cell === 'boolean', schema: (name) => [leaf(name, 'boolean')] },
  {
    fits: (cell) => Array.isArray(cell) && cell.every((item) => typeof item === 'string'),
    schema: (name) => [
      { name, repetition_type: 'OPTIONAL', converted_type: 'LIST', num_children: 1 },
      { name: 'list', repetition_type: 'REPEATED', num_children: 1 },
      leaf('element', 'text'),
    ],
  },
];

function inferredColumn(name: string, records: object[]): Column {
  const cells = records.map((record) => fieldOf(record, name) ?? null).filter((cell) => cell !== null);
  const type = inferable.find((one) => cells.length > 0 && cells.every((cell) => one.fits(cell)));
  if (!type) return textColumn(name);
  return {
    schema: type.schema(name),
    fromCell(cell) {
      if (type.fits(cell)) return cell;
      throw new InputError(
        `The column "${name}" changes type part-way, which Parquet cannot hold. Write JSON Lines or CSV.`,
      );
    },
  };
}

/** The groups do not depend on how the records were batched, so neither do the bytes. The first may be empty. */
async function* groupsOf(batches: Batches): AsyncGenerator<object[]> {
  const group: object[] = [];
  let bytes = 0;
  for await (const batch of batches) {
    for (const record of batch) {
      if (group.length === groupLimits.rows || bytes > groupLimits.bytes) {
        yield group.splice(0);
        bytes = 0;
      }
      group.push(record);
      bytes += bytesOf(record);
    }
  }
  yield group;
}

/** Writes a row group at a time. A column with no type in the layout takes one from the first group. */
export async function* encodeParquet(
  batches: Batches,
  { columns: names, types = {} }: Layout,
): AsyncGenerator<Uint8Array> {
  const writer = new ByteWriter();
  function drain(): Uint8Array {
    const bytes = writer.getBytes().slice();
    writer.index = 0;
    return bytes;
  }
  let file: ParquetWriter | undefined;
  let known: Column[] | undefined;
  for await (const group of groupsOf(batches)) {
    const columns = (known ??= names.map((name) =>
      Object.hasOwn(types, name) ? declaredColumn(name, types[name]) : inferredColumn(name, group),
    ));
    const root = { name: 'root', num_children: names.length };
    file ??= new ParquetWriter({ writer, schema: [root, ...columns.flatMap(({ schema }) => schema)] });
    const columnData = names.map((name, i) => {
      const cells = group.map((record) => fieldOf(record, name) ?? null);
      return { name, data: cells.map((cell) => (cell === null ? null : columns[i].fromCell(cell))) };
    });
    await file.write({ columnData, rowGroupSize: groupLimits.rows });
    yield drain();
  }
  await file?.finish();
  yield drain();
}
