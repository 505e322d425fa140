import { ByteWriter, ParquetWriter, type SchemaElement } from 'hyparquet-writer';
import { InputError } from '#errors';
import { cellText } from '../cells.js';
import { type Batches, fieldOf } from './records.js';

const groupRows = 16_384;

interface ColumnType {
  fits(value: unknown): boolean;
  schema(name: string): SchemaElement[];
}

const optional = { repetition_type: 'OPTIONAL' } as const;
const utf8 = { ...optional, type: 'BYTE_ARRAY', converted_type: 'UTF8' } as const;

/** Whatever has no type of its own is written as it would be in CSV. */
const text: ColumnType = { fits: () => true, schema: (name) => [{ name, ...utf8 }] };
const types: ColumnType[] = [
  // Never integers: a column of confidences may begin with thousands of zeros.
  { fits: (value) => typeof value === 'number', schema: (name) => [{ name, ...optional, type: 'DOUBLE' }] },
  { fits: (value) => typeof value === 'boolean', schema: (name) => [{ name, ...optional, type: 'BOOLEAN' }] },
  {
    fits: (value) => Array.isArray(value) && value.every((item) => typeof item === 'string'),
    schema: (name) => [
      { name, ...optional, converted_type: 'LIST', num_children: 1 },
      { name: 'list', repetition_type: 'REPEATED', num_children: 1 },
      { name: 'element', ...utf8 },
    ],
  },
];

function typeOf(records: object[], column: string): ColumnType {
  const values = records.map((record) => fieldOf(record, column) ?? null).filter((value) => value !== null);
  return types.find((type) => values.length > 0 && values.every((value) => type.fits(value))) ?? text;
}

function valueOf(record: object, column: string, type: ColumnType): unknown {
  const value = fieldOf(record, column) ?? null;
  if (value === null) return null;
  if (type.fits(value)) return type === text ? cellText(value) : value;
  throw new InputError(
    `The column "${column}" changes type part-way, which Parquet cannot hold. Write JSON Lines or CSV.`,
  );
}

/** Groups of one size, so that the bytes do not depend on how the records were batched. The first may be empty. */
async function* groupsOf(batches: Batches): AsyncGenerator<object[]> {
  const group: object[] = [];
  for await (const batch of batches) {
    for (const record of batch) {
      if (group.length === groupRows) yield group.splice(0);
      group.push(record);
    }
  }
  yield group;
}

/** Writes a row group at a time. The first gives each column its type. */
export async function* encodeParquet(batches: Batches, columns: readonly string[]): AsyncGenerator<Uint8Array> {
  const writer = new ByteWriter();
  function drain(): Uint8Array {
    const bytes = writer.getBytes().slice();
    writer.index = 0;
    return bytes;
  }
  let file: ParquetWriter | undefined;
  let columnTypes: ColumnType[] | undefined;
  for await (const group of groupsOf(batches)) {
    const known = (columnTypes ??= columns.map((column) => typeOf(group, column)));
    const fields = columns.flatMap((column, i) => known[i].schema(column));
    file ??= new ParquetWriter({ writer, schema: [{ name: 'root', num_children: columns.length }, ...fields] });
    const columnData = columns.map((name, i) => ({
      name,
      data: group.map((record) => valueOf(record, name, known[i])),
    }));
    await file.write({ columnData, rowGroupSize: groupRows });
    yield drain();
  }
  await file?.finish();
  yield drain();
}
