import { parquetWriteBuffer } from 'hyparquet-writer';
import { expect, it } from 'vitest';
import { InputError } from '#errors';
import { typedParquet } from '../../../../bench/fuzz/samples.js';
import { read } from '../../../../test/support/input-files.js';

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
