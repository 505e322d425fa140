import { buffer } from 'node:stream/consumers';
import * as fc from 'fast-check';
import { parquetMetadata, parquetReadObjects } from 'hyparquet';
import { parquetWriteBuffer } from 'hyparquet-writer';
import { expect, it } from 'vitest';
import { typedParquet, typedSheet, workbookParts, zipParts } from '../../../bench/fuzz/samples.js';
import { file } from '../../../test/support/input-files.js';
import { collect, encodeRecords, openRows, openTable } from './index.js';
import { parseSerial, parseTicks, serialText, timestampText } from './times.js';

const stored = (value) => JSON.parse(JSON.stringify(value));

/** Records and types pass through JSON, as they do in a job. */
async function convert(name, content, format) {
  const table = await openTable(file(name, content));
  const layout = {
    columns: table.columns,
    textColumn: 'text',
    types: stored(table.columnTypes ?? {}),
  };
  return buffer(encodeRecords([stored(await collect(table))], format, layout));
}
const firstRow = async (name, content) => String(await convert(name, content, 'csv')).split('\n')[1];
const workbook = zipParts(workbookParts(typedSheet));

it('gives Parquet back its values and its schema', async () => {
  const parse = async (bytes) => {
    const { buffer: whole } = new Uint8Array(bytes);
    const parsers = { timestampFromMicroseconds: (ticks) => ticks };
    return [parquetMetadata(whole).schema, await parquetReadObjects({ file: whole, utf8: false, parsers })];
  };
  const copy = await convert('a.parquet', typedParquet(), 'parquet');
  expect(await parse(copy)).toEqual(await parse(typedParquet()));
  expect(await firstRow('b.parquet', copy)).toBe(
    'a,7,4611686018427387905,0.07,NaN,-1000000000000000000.10,1969-12-31,14:30:00.000001,1969-12-31T23:59:59.999999Z,' +
      'base64:AP8=,"{""en"":""b"",""counts"":[1,2]}"',
  );
});

it('gives a narrow integer the type name that Arrow can read', async () => {
  const logical = { type: 'INTEGER', bitWidth: 8, isSigned: false };
  const schema = [
    { name: 'root', num_children: 1 },
    { name: 'n', type: 'INT32', logical_type: logical },
  ];
  const bytes = new Uint8Array(parquetWriteBuffer({ schema, columnData: [{ name: 'n', data: [200] }] }));
  const copy = new Uint8Array(await convert('a.parquet', bytes, 'parquet'));
  expect(parquetMetadata(copy.buffer).schema[1]).toEqual({ name: 'n', type: 'INT32', converted_type: 'UINT_8' });
});

it.each(['xlsx', 'parquet', 'jsonl'])("keeps a workbook's values in %s", async (format) => {
  expect(await firstRow(`b.${format}`, await convert('a.xlsx', workbook, format))).toBe(
    '1.1,a & 𒀭,0.07,2024-03-01,14:30:00,2024-03-01T14:30:00,-1900,true,#N/A',
  );
});

it("keeps a workbook's types and formats", async () => {
  const typesIn = async (format) =>
    (await openRows(file(`b.${format}`, await convert('a.xlsx', workbook, format)))).columnTypes;
  const kinds = { share: 'number', day: 'date', hour: 'time', moment: 'timestamp', count: 'integer' };
  const expected = Object.fromEntries(Object.entries(kinds).map(([name, kind]) => [name, { kind }]));
  expect(await typesIn('parquet')).toMatchObject(expected);
  expect(await typesIn('xlsx')).toMatchObject(expected);
  expect(await typesIn('xlsx')).toMatchObject({
    share: { numberFormat: '0%' },
    moment: { dateFormat: 'dd.mm.yyyy hh:mm' },
  });
});

it('writes back the digits of a JSON number that a double cannot hold', async () => {
  const line =
    '{"text":"{\\"$number\\":\\"1\\"}","a":[12345678901234567891,1e999,0.12345678901234567890123],"b":"12345678901234567891"}\n';
  expect(String(await convert('a.jsonl', line, 'jsonl'))).toBe(line);
});

it('turns any time into text and back', async () => {
  await fc.assert(
    fc.property(
      fc.bigInt(-(2n ** 62n), 2n ** 62n),
      fc.constantFrom(6, 9),
      fc.integer({ min: 61, max: 2_900_000 }),
      (ticks, digits, serial) => {
        expect(parseTicks(timestampText(ticks, digits), digits)).toBe(ticks);
        expect(parseSerial(serialText(serial + 0.5, 'timestamp'))).toBe(serial + 0.5);
      },
    ),
  );
});
