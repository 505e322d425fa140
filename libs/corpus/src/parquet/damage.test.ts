import { ByteWriter, parquetWriteBuffer, ParquetWriter, type SchemaElement } from 'hyparquet-writer';
import { expect, it } from 'vitest';
import { InputError } from '#errors';
import { encodedParquet, typedParquet } from '../../../../bench/fuzz/samples.js';
import { read, texts } from '../../../../test/support/input-files.js';

async function refusal(bytes: Uint8Array): Promise<string> {
  const error = await read('a.parquet', bytes).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(InputError);
  return error.message;
}

// A schema's element has its type five bytes before its name. Its number of fields follows the name and a tag.
it.each([
  ['-1 fields', 'pair', 5, 1, 'its schema gives "pair" an impossible number of fields'],
  ['63 fields', 'pair', 5, 126, 'its schema gives "pair" an impossible number of fields'],
  ['another type', 'long', -5, 0, 'the column "long" holds INT64, but its schema says BOOLEAN'],
  ['another inner type', 'element', -5, 2, '"pair.counts.list.element" holds INT64, but its schema says INT32'],
])('refuses a schema with %s', async (_, name, offset, byte, message) => {
  const bytes = Buffer.from(typedParquet());
  bytes[bytes.indexOf(name) + offset] = byte;
  expect(await refusal(bytes)).toContain(message);
});

const minusOne = [0xff, 0xff, 0xff, 0xff, 0x0f];
const erased = Array(11).fill(0xff);
/** The sample's delta-encoded integers begin with this block size and number of miniblocks. */
const deltaHeader = Buffer.of(0x80, 1, 4);

it.each([
  ['-1 miniblocks', 2, [...minusOne, 17, 0, 0], 'a block of deltas has an impossible size'],
  ['an endless first value', 4, erased, 'an integer is over 64 bits'],
  ['a prefix of no earlier value', 4, [126], 'a value has an impossible length'],
])('refuses deltas with %s', async (_, offset, damage, message) => {
  const bytes = Buffer.from(encodedParquet());
  bytes.set(damage, bytes.indexOf(deltaHeader) + offset);
  expect(await refusal(bytes)).toContain(message);
});

it.each([
  ['an endless integer', [0x16, ...erased], 'an integer is over 64 bits'],
  ['a list of 30 million items', [0x19, 0xf9, 0x80, 0x87, 0xa7, 0x0e], 'a length points past its header'],
])("refuses %s in the footer and in a page's header", async (_, damage, message) => {
  const sample = Buffer.from(typedParquet());
  for (const at of [4, sample.length - 8 - sample.readUInt32LE(sample.length - 8)]) {
    const bytes = Buffer.from(sample);
    bytes.set(damage, at);
    expect(await refusal(bytes)).toContain(message);
  }
});

it('refuses a page after the last value of a nested column', async () => {
  const columnData = [{ name: 'text', data: [['a'], ['b']] }];
  const schema: SchemaElement[] = [
    { name: 'root', num_children: 1 },
    { name: 'text', repetition_type: 'OPTIONAL', converted_type: 'LIST', num_children: 1 },
    { name: 'list', repetition_type: 'REPEATED', num_children: 1 },
    { name: 'element', repetition_type: 'OPTIONAL', type: 'BYTE_ARRAY', converted_type: 'UTF8' },
  ];
  const writer = new ByteWriter();
  const file = new ParquetWriter({ writer, schema });
  await file.write({ columnData });
  const column = file.row_groups[0].columns[0].meta_data!;
  writer.appendBytes(writer.getBytes().slice(Number(column.data_page_offset)));
  column.total_compressed_size = BigInt(writer.offset - 4);
  await file.finish();
  expect(await refusal(writer.getBytes())).toContain('a page is larger than its column');
});

it('reads each encoding', async () => {
  expect((await texts('a.parquet', encodedParquet())).slice(-2)).toEqual(['line 18', 'line 19']);
});

it("reads GeoParquet's columns as GeoJSON", async () => {
  const origin = new Uint8Array(21).fill(1, 0, 2);
  const bytes = parquetWriteBuffer({
    columnData: [
      { name: 'text', data: ['a'] },
      { name: 'place', data: [origin], type: 'BYTE_ARRAY' },
    ],
    kvMetadata: [{ key: 'geo', value: '{"columns":{"place":{"encoding":"WKB"}}}' }],
  });
  const [{ columns }] = await read('a.parquet', new Uint8Array(bytes), { keepColumns: true });
  expect(columns).toEqual({ place: { type: 'Point', coordinates: [0, 0] } });
});
