// node dist/bench/files.js: how the time to read a file and write it as CSV grows with ten times the input.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { encodeRecords, type Format, openTable } from '#corpus';

const sentence = 'They sent three minas of tin, and the "wall" fell at dawn.';
const lines = (count: number, lineOf: (i: number) => string) =>
  Array.from({ length: count }, (_, i) => `${lineOf(i)}\n`).join('');

const rowsAs = (format: Format) => (count: number) => {
  const records = Array.from({ length: count }, (_, i) => ({ id: `t${i}`, text: `${sentence} ${i}`, year: i }));
  return buffer(encodeRecords([records], format, { columns: ['id', 'text', 'year'], textColumn: 'text' }));
};

/** What grows, the file's extension, the smaller size, and the content at a size. */
const cases: [string, string, number, (size: number) => string | Promise<Buffer>][] = [
  ['CSV rows', 'csv', 5000, rowsAs('csv')],
  ['JSON Lines rows', 'jsonl', 5000, rowsAs('jsonl')],
  ['Parquet rows', 'parquet', 5000, rowsAs('parquet')],
  ['xlsx rows', 'xlsx', 2000, rowsAs('xlsx')],
  [
    'ATF tablets',
    'atf',
    1000,
    (size) => lines(size, (i) => `&P${i}\n${lines(10, (line) => `${line + 1}. a-na ka3-ri-im`)}`),
  ],
  [
    'Columns of one name, in 100 rows',
    'csv',
    199,
    (size) => `text${',a'.repeat(size)}\n${lines(100, () => `b${',c'.repeat(size)}`)}`,
  ],
  [
    'Escaped quotes after a long id',
    'jsonl',
    50_000,
    (size) => `{"id":12345678901234567891,"text":"${'\\"'.repeat(size)}"}`,
  ],
  ['Lines in a quoted cell', 'csv', 20_000, (size) => `id,text\n1,"${'a b c\n'.repeat(size)}"\n`],
];

const folder = mkdtempSync(join(tmpdir(), 'karum-bench-'));

/** The best of three runs. */
async function millisecondsFor(extension: string, content: string | Buffer): Promise<number> {
  const path = join(folder, `input.${extension}`);
  writeFileSync(path, content);
  let best = Infinity;
  for (let run = 0; run < 3; run++) {
    const start = performance.now();
    const { batches, columns } = await openTable(path);
    await buffer(encodeRecords(batches, 'csv', { columns, textColumn: 'text' }));
    best = Math.min(best, performance.now() - start);
  }
  return best;
}

const results = [];
for (const [input, extension, size, contentOf] of cases) {
  // The large file goes first, so that both are timed with compiled code.
  const large = await millisecondsFor(extension, await contentOf(10 * size));
  const small = await millisecondsFor(extension, await contentOf(size));
  results.push({
    input,
    size,
    ms: Math.round(small),
    'ms at 10x': Math.round(large),
    ratio: +(large / small).toFixed(1),
  });
}
rmSync(folder, { recursive: true });
console.table(results);
