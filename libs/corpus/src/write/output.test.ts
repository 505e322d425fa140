import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text as textOf } from 'node:stream/consumers';
import * as fc from 'fast-check';
import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import { keepColumns } from '../columns.js';
import { collect } from '../read/rows.js';
import { openTable } from '../read/table.js';
import { encodeRecords } from './encode.js';
import { checkOutput, writeRecords } from './output.js';

let folder;
beforeEach(() => void (folder = fs.mkdtempSync(join(tmpdir(), 'karum-write-'))));
afterEach(() => fs.rmSync(folder, { recursive: true }));

const layout = { columns: ['id', 'text'], textColumn: 'text' };
const write = (name, batches, options = {}) =>
  writeRecords(batches, { path: join(folder, name), inputs: [], ...layout, ...options });
const readBack = async (name) => collect(await openTable(join(folder, name)));
const encode = (format, ...texts) =>
  textOf(encodeRecords([texts.map((text, id) => ({ id: `${id}`, text }))], format, layout));

describe.each(['a.csv', 'a.tsv', 'a.jsonl', 'a.xlsx', 'a.parquet', 'a.csv.gz', 'a.parquet.gz'])('%s', (name) => {
  it('reads back as it was written', async () => {
    const unit = fc.constantFrom(...'aš𒀭 ,;"\'=-@<&\n\v\u2028'.split(/(?:)/u), '_x0041_');
    await fc.assert(
      fc.asyncProperty(fc.array(fc.string({ unit })), async (texts) => {
        const records = texts.map((text, i) => ({ id: `00${i}`, text }));
        await write(name, [records.slice(0, 2), [], records.slice(2)]);
        const guard = (text) => (/\.[ct]sv/.test(name) && /^[=@-]/.test(text) ? `'${text}` : text);
        expect(await readBack(name)).toEqual(records.map(({ id, text }) => ({ id, text: guard(text) })));
      }),
      { numRuns: 40 },
    );
  });
});

describe('formats', () => {
  it('guards formulas in CSV, and not in a submission', async () => {
    expect(await encode('csv', '=1+1', "'@a", "'b")).toBe("id,text\n0,'=1+1\n1,'@a\n2,'b\n");
    expect(await encode('submission', '=1+1')).toBe('id,translation\n0,=1+1\n');
  });

  it('guards no number, quotes a formula behind another separator, and counts the guards', async () => {
    const records = ['-1900', '+12', '-1.5e3', 'x;=1+1', '-ma', '-1+1'].map((text, id) => ({ id, text }));
    expect(await write('a.csv', [records], { byteOrderMark: true })).toEqual({ guardedCells: 2 });
    expect(fs.readFileSync(join(folder, 'a.csv'), 'utf8')).toBe(
      `\uFEFFid,text\n0,-1900\n1,"+12"\n2,-1.5e3\n3,"x;=1+1"\n4,'-ma\n5,'-1+1\n`,
    );
  });

  it('keeps one line a row in a text file', async () => {
    expect(await encode('txt', 'a\r\nb\u2028c', '', 'd')).toBe('a b c\n\nd\n');
  });

  it('keeps types in Parquet, across row groups', async () => {
    const records = Array.from({ length: 17_000 }, (_, i) => ({
      confidence: i < 16_999 ? 0 : 0.5,
      flags: i % 2 ? ['cut'] : [],
      human: i % 3 ? null : true,
    }));
    await write('a.parquet', [records], { columns: Object.keys(records[0]) });
    expect(await readBack('a.parquet')).toEqual(records);
  });

  it('refuses a text that Excel would cut, and a format it does not know', async () => {
    await expect(write('a.xlsx', [[{ id: '0', text: 'a'.repeat(40_000) }]])).rejects.toThrow(/Row 1 has a text over/);
    await expect(write('a.docx', [])).rejects.toThrow(/--format/);
    await expect(write('a.csv', [], { format: 'yaml' })).rejects.toThrow(/no format "yaml"/);
  });

  it("renames a kept column that has the name of one of the output's", () => {
    const kept = keepColumns(['id', 'translation'], ['Translation', 'note']);
    expect(kept.columns).toEqual(['id', 'translation', 'input_Translation', 'note']);
    expect(kept.add({ translation: 'a' }, { Translation: 'b' })).toEqual({ translation: 'a', input_Translation: 'b' });
  });
});

describe('an output file', () => {
  it.each(['a.csv', 'a.csv.gz'])('%s is left as it was when writing fails', async (name) => {
    fs.writeFileSync(join(folder, name), 'old');
    function* batches() {
      yield [{ id: '0', text: 'a' }];
      throw new Error('broken');
    }
    await expect(write(name, batches())).rejects.toThrow('broken');
    expect([fs.readdirSync(folder), fs.readFileSync(join(folder, name), 'utf8')]).toEqual([[name], 'old']);
  });

  it('never replaces an input, by whatever name', async () => {
    const input = join(folder, 'in.csv');
    fs.writeFileSync(input, 'text\na\n');
    fs.symlinkSync(input, join(folder, 'soft.csv'));
    fs.linkSync(input, join(folder, 'hard.csv'));
    for (const name of ['in.csv', 'soft.csv', 'hard.csv', 'new/../in.csv']) {
      await expect(write(name, [], { path: `${folder}/${name}`, inputs: [input] })).rejects.toThrow(
        /would replace the input/,
      );
    }
    await expect(checkOutput({ path: 's3://b/a.csv', inputs: ['s3://b/a.csv'] })).rejects.toThrow(/would replace/);
  });

  it('gets its folders, even when two runs make them at once', async () => {
    await Promise.all(['a', 'b'].map((text) => write(`new/deeper/${text}.txt`, [[{ text }]])));
    expect(fs.readdirSync(join(folder, 'new/deeper'))).toEqual(['a.txt', 'b.txt']);
  });

  it.runIf(fs.existsSync('/proc'))('is refused where no folder can be made', async () => {
    await expect(checkOutput({ path: '/proc/x/a.csv', inputs: [] })).rejects.toThrow(/Cannot write \/proc\/x\/a.csv/);
  });

  it('has no draft that others can read while a private one is replaced', async () => {
    fs.writeFileSync(join(folder, 'a.txt'), 'old', { mode: 0o600 });
    let modes;
    async function* batches() {
      yield [{ text: 'new' }];
      await vi.waitUntil(() => fs.readdirSync(folder).length === 2, { timeout: 60_000 });
      modes = fs.readdirSync(folder).map((name) => fs.statSync(join(folder, name)).mode & 0o777);
    }
    await write('a.txt', batches());
    expect(modes).toEqual([0o600, 0o600]);
  });

  it('is written through a link, and stays private', async () => {
    const target = join(folder, 'target.txt');
    fs.writeFileSync(target, 'old', { mode: 0o600 });
    fs.symlinkSync(target, join(folder, 'link.txt'));
    await write('link.txt', [[{ text: 'new' }]]);
    expect([fs.readFileSync(target, 'utf8'), fs.statSync(target).mode & 0o777]).toEqual(['new\n', 0o600]);
  });
});
