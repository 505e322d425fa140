import { gzipSync } from 'node:zlib';
import { parquetWriteBuffer } from 'hyparquet-writer';
import { expect, it } from 'vitest';
import { LimitError } from '#errors';
import { read } from '../../../test/support/input-files.js';

const lines = (count, lineOf) => Array.from({ length: count }, (_, i) => `${lineOf(i)}\n`).join('');

it.each([
  ['a header of equal names', 'a.csv', `text${',a'.repeat(20_000)}\n`, /over 2000 columns/],
  ['lines of commas', 'a.csv.gz', gzipSync(lines(3, () => ','.repeat(1e6))), /line 1: over 2000 columns/],
  ['a new key in each record', 'a.jsonl', lines(5000, (i) => `{"text":"a","k${i}":1}`), /line 2000.*2000 columns/],
  ['deep nesting', 'a.jsonl', `{"text":"a","b":${'['.repeat(20_000)}${']'.repeat(20_000)}}`, /64 levels/],
  ['a long id', 'a.csv', `id,text\n${'x'.repeat(140_000)},a\n`, /id is over 1000/],
  ['a name of combining marks', 'a.csv', `text,${'\u0301\u0316'.repeat(250_000)}\na,b\n`, /name is over 1000/],
])('refuses %s', async (_, name, content, message) => {
  const error = await read(name, content).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(LimitError);
  expect(error.message).toMatch(message);
});

it('refuses Parquet whose damaged run would repeat a value two billion times', async () => {
  const data = Array.from({ length: 64 }, (_, i) => (i % 2 ? 'a' : null));
  const bytes = Buffer.from(parquetWriteBuffer({ columnData: [{ name: 'text', data }] }));
  bytes.set([0xfe, 0xff, 0xff, 0xff, 0x0f], bytes.indexOf(Buffer.of(0xaa, 0xaa, 0xaa)) - 1);
  await expect(read('a.parquet', bytes)).rejects.toThrow(/a run is longer than its page/);
});

it('reads a long text full of escapes beside a long id', async () => {
  const text = `${'"'.repeat(200_000)} 12345678901234567891 ${'a'.repeat(12e6)}`;
  const [row] = await read('a.jsonl', `{"id":12345678901234567891,"text":${JSON.stringify(text)}}`);
  expect([row.id, row.text === text]).toEqual(['12345678901234567891', true]);
});

it("keeps every column up to the limit, under any name, and ignores padding to Excel's width", async () => {
  const padding = ','.repeat(10_000);
  const [{ columns }] = await read(
    'a.csv',
    `text,__proto__${',a'.repeat(1998)}${padding}\nb${',c'.repeat(1999)}${padding}\n`,
    { keepColumns: true },
  );
  expect(Object.keys(columns)).toHaveLength(1999);
  expect(columns).toMatchObject({ '__proto__ (2)': 'c', 'a (1998)': 'c' });
});
