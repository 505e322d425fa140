import { spawnSync } from 'node:child_process';
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';

const folder = mkdtempSync(join(tmpdir(), 'karum-select-'));
afterAll(() => rmSync(folder, { recursive: true }));

const write = (name, text) => writeFileSync(join(folder, name), text);
const jsonLines = (...records) => records.map((record) => `${JSON.stringify(record)}\n`).join('');
const karum = (args, input?) =>
  spawnSync(process.execPath, [resolve('bin/karum.js'), ...args.split(' ')], { cwd: folder, encoding: 'utf8', input });

describe('karum select', () => {
  const pools = jsonLines(
    { id: 7, candidates: ['a tower', ' the wall fell ', ' the wall fell '] },
    { id: '7', candidates: ['alone'] },
    { id: 'none', candidates: [] },
  );
  write('pools.jsonl', pools);

  test('writes one record a pool, with texts untouched and candidates best first', () => {
    expect(karum('select pools.jsonl -o out.jsonl --utility jaccard').status).toBe(0);
    const candidates = [
      { text: ' the wall fell ', count: 2, utility: 50 },
      { text: 'a tower', count: 1, utility: 0 },
    ];
    expect(readFileSync(join(folder, 'out.jsonl'), 'utf8')).toBe(
      jsonLines(
        { id: '7', translation: ' the wall fell ', confidence: 0.5, candidates },
        { id: '7', translation: 'alone', confidence: 0, candidates: [{ text: 'alone', count: 1, utility: null }] },
        { id: 'none', translation: '', confidence: 0, candidates: [] },
      ),
    );
  });

  test('keeps the ids of an oare_id field', () => {
    karum('select - -o ids.csv', jsonLines({ oare_id: 'kt-1', candidates: ['wall', 'wall'] }));
    expect(readFileSync(join(folder, 'ids.csv'), 'utf8')).toContain('kt-1,wall,1');
  });

  test('chooses again in the JSON Lines of translate, and keeps layout and corrections', () => {
    const segment = (source, listed, more = {}) => {
      const candidates = listed.map(([text, count, utility]) => ({ text, count, utility }));
      return { source, translation: listed[0][0], confidence: 0.5, flags: [], candidates, ...more };
    };
    const segments = [
      segment('Eins.', [
        ['A tower.', 1, 60],
        ['The wall.', 3, 50],
      ]),
      segment(
        'Zwei.',
        [
          ['Tin.', 1, 60],
          ['Wool.', 3, 50],
        ],
        { corrected: true },
      ),
      segment('Drei.', [
        ['Go.', 1, 10],
        ['Go go go', 3, 90],
      ]),
    ];
    const row = { id: 'a', translation: '- A tower.\n- Tin. Go.', segments };
    const { stdout } = karum('select - -o again.jsonl', jsonLines(row));
    expect([stdout, JSON.parse(readFileSync(join(folder, 'again.jsonl'), 'utf8'))]).toMatchObject([
      '',
      { id: 'a', translation: '- The wall.\n- Tin. Go.' },
    ]);
  });

  test('works in a pipe', () => {
    expect(karum('select -', pools).stdout).toBe(' the wall fell \nalone\n\n');
  });

  test.each([
    [{ candidates: 'wall' }, '', /record 2: candidates: expected a list of texts/],
    [{ candidates: ['a', 'b'] }, ' --utility chrf=4,faithfulness=1', /record 2: .* add a "source" field/],
  ])('names the record at fault in %j, and writes nothing', (record, flags, message) => {
    write('bad.jsonl', jsonLines({ source: '1 GÍN', candidates: ['1 shekel', 'a shekel'] }, record));
    expect(karum(`select bad.jsonl -o no.jsonl${flags}`)).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(message),
    });
    expect(existsSync(join(folder, 'no.jsonl'))).toBe(false);
  });
});

describe('karum score', () => {
  write('output.csv', 'id,translation\nb,send me three minas\na,the wall fell down\n');
  write('first.jsonl', jsonLines({ id: 'a', translation: 'the wall fell down' }, { id: 'b', translation: 'pay me' }));
  write('second.txt', 'send me three minas\nit fell\n');
  write('short.txt', 'one row\n');

  test('joins several references by id and by position', () => {
    const { stdout } = karum('score output.csv --reference first.jsonl --reference second.txt --json --per-row');
    expect(JSON.parse(stdout)).toMatchObject({
      score: 100,
      signature: expect.stringContaining('nrefs:2'),
      interval: { score: [100, 100] },
      rows: [
        { id: 'b', score: 100 },
        { id: 'a', score: 100 },
      ],
    });
  });

  test('prints the difference from a baseline', () => {
    const { stdout } = karum('score output.csv --reference output.csv --baseline second.txt');
    expect(stdout).toMatch(/^Score +100\.00 +100\.00 to 100\.00 +[\d.]+ +\+[\d.]+ .* to .* 0\.\d{3}$/m);
  });

  test('names both counts when the rows do not pair up', () => {
    expect(karum('score output.csv --reference short.txt')).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('output.csv has 2 rows and short.txt has 1 row'),
    });
  });
});
