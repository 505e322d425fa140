import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import writeWorkbook from 'write-excel-file/node';
import { InputError } from '#errors';
import { file, folder, read, texts } from '../../../../test/support/input-files.js';
import { collect, openPairs, openRows, openTranslations } from './rows.js';

const workbook = (...sheets) => writeWorkbook(sheets.map((data, i) => ({ sheet: `S${i}`, data }))).toBuffer();

const clean = 'id,text\n007,"šu, ""a""\nb"\n1\',é\n1\',\n';
const rows = [
  { id: '007', text: 'šu, "a"\nb' },
  { id: "1'", text: 'é' },
  { id: "1'", text: '' },
];
const withDelimiter = (delimiter) => clean.replace(/,(?! )/g, delimiter);

describe('a table as people save it', () => {
  it.each([
    ['a clean file', 'a.csv', clean],
    ['a byte order mark and CRLF', 'a.CSV', `\uFEFF${clean.replaceAll('\n', '\r\n')}`],
    ['CR line ends', 'a.csv', clean.replace(/\n(?!b)/g, '\r')],
    ['no last line end', 'a.csv', clean.trimEnd()],
    ['semicolons', 'a.csv', withDelimiter(';')],
    ['a declared separator', 'a.csv', `sep=;\n${withDelimiter(';')}`],
    ['tabs', 'a.tsv', withDelimiter('\t')],
    ['a space after each comma', 'a.csv', withDelimiter(', ')],
    ['blank rows', 'a.csv', `\n${clean.replace('é\n', 'é\n\n,\n  \n')}\n`],
    ['a title', 'a.csv', `Tablets\n${clean}`],
    ['a padded title with a comma', 'a.csv', `Tablets, 1994\nBy a scribe,\n,\n${clean}`],
    ['headers in another case, with spaces', 'a.csv', clean.replace('id,text', ' OARE ID,Text ')],
    ['any name for the only other column', 'a.csv', clean.replace('text', 'line')],
    ['the header again', 'a.csv', clean.replace('é\n', 'é\n\uFEFFid,text\n')],
    ['gzip', 'a.csv.gz', gzipSync(clean)],
    ['no extension', 'a', clean],
    ['JSON Lines', 'a.jsonl', `\uFEFF${rows.map((row) => JSON.stringify(row)).join('\r\n\r\n')}`],
  ])('reads the same with %s', async (_, name, content) => {
    expect(await read(name, content)).toEqual(rows);
  });

  it('is found in a workbook, behind a sheet of notes and under a title', async () => {
    const table = [['Tablets'], [], ['ID', 'Text'], ...rows.map(Object.values)];
    expect(await read('a.xlsx', await workbook([['Notes']], table))).toEqual(rows);
  });

  it('takes its format from the name of an upload', async () => {
    expect(await collect(await openRows({ path: file('upload', gzipSync(clean)), name: 'a.csv.gz' }))).toEqual(rows);
  });
});

describe('texts', () => {
  it.each([
    ['blank lines of a text file', 'a.txt', 'Hi\n\n \nBye\n', ['Hi', '', ' ', 'Bye']],
    ['U+2028 and a stray CR', 'a.txt', 'a\u2028b\nc\rd\n', ['a\u2028b', 'c\rd']],
    ['U+2028 in a record', 'a.jsonl', '{"text":"a\u2028b"}\n', ['a\u2028b']],
    ['prose with no extension', 'a', 'Well, text, he said.\nYes\n', ['Well, text, he said.', 'Yes']],
    ['commas and empty cells in a single column', 'a.csv', 'text\nHi, you\n""\n\n \n', ['Hi, you', '', ' ']],
    ['quotes inside unquoted cells', 'a.tsv', 'id\ttext\n1\t5" nail\n2\t"Go," he said\n', ['5" nail', '"Go," he said']],
    ['empty lines between rows', 'a.csv', 'id, text\n\n1, a\n \n2, "b\n\nc"\n\n', ['a', 'b\n\nc']],
    ['a row that looks like a header', 'a.csv', 'id,text\n1,source\n2,text\n', ['source', 'text']],
    ['a row that is larger than a chunk', 'a.txt', `a\n${'é'.repeat(99_999)}\nb`, ['a', 'é'.repeat(99_999), 'b']],
    ['a typed apostrophe', 'a.csv', "text\n'-ma\n'=\n", ["'-ma", "'="]],
    ['indentation with tabs', 'a.txt', '\tOne\n\tTwo\n', ['\tOne', '\tTwo']],
    ["Excel's text with tabs", 'a.txt', 'id\ttext\n1\tHi, you\n', ['Hi, you']],
  ])('survive %s', async (_, name, content, expected) => {
    expect(await texts(name, content)).toEqual(expected);
  });

  it('are numbered from 0 without an id column, and a long number stays whole as an id', async () => {
    expect((await read('a.csv', ',text\n5,a\n6,b')).map(({ id }) => id)).toEqual(['0', '1']);
    expect(await read('a.jsonl', '{"id": 12345678901234567891, "text": null}')).toEqual([
      { id: '12345678901234567891', text: '' },
    ]);
  });

  it('come from the columns that were named, with the others on request', async () => {
    const options = { textColumn: 'line text', idColumn: 'No', keepColumns: true };
    expect(await read('a.csv', 'Title\nno,Line Text,note,note\n4,a,b,c\n', options)).toEqual([
      { id: '4', text: 'a', columns: { note: 'b', 'note (2)': 'c' } },
    ]);
  });
});

describe('an option reads', () => {
  const nested = '{"pair":{"en":"a","x.y":["c"]}}\n{"pair":null}\n';
  it.each([
    [
      'a table with no header',
      'a.csv',
      'id;text\n1;b, c\nid;text\n',
      { header: false, textColumn: '2' },
      ['text', 'b, c', 'text'],
    ],
    ['one column with no header', 'a.csv', 'Come in\nWait\n', { header: false }, ['Come in', 'Wait']],
    ['columns of a text file', 'a.txt', 'a\tb\nc\td\n', { header: false, textColumn: '2' }, ['b', 'd']],
    ['whole lines that have tabs', 'a.txt', 'a\tb\nc\td\n', { textColumn: 'text' }, ['a\tb', 'c\td']],
    ['quotes as text', 'a.tsv', 'id\ttext\n1\t"Go\n2\t"No"\n', { quotes: false }, ['"Go', '"No"']],
    ['a nested field', 'a.jsonl', nested, { textColumn: 'pair.en' }, ['a', '']],
    ['an item of a list', 'a.jsonl', nested, { textColumn: 'pair.x.y.0' }, ['c', '']],
    ['an empty file', 'a.csv', '', { allowEmpty: true }, []],
  ])('%s', async (_, name, content, options, expected) => {
    expect(await texts(name, content, options)).toEqual(expected);
  });
});

describe('a fault', () => {
  const many = 'id,text\n' + '1,"a\nb"\n'.repeat(20_000);
  it.each([
    ['Latin-1', 'a.csv', Buffer.from('id,text\n1,a\n2,é\n', 'latin1'), /line 3: the encoding is not UTF-8/],
    ['UTF-16', 'a.txt', Buffer.from('Hi\n', 'utf16le'), /UTF-16/],
    ['an unclosed quote', 'a.csv', 'id,text\n1,a\n2,"b\n3,c\n', /line 3: a quote/],
    ['an unclosed quote after empty lines', 'a.csv', 'id, text\n\n1, a\n \n\n2, "b\n3, c\n', /line 6: a quote/],
    ['an unclosed quote far down', 'a.csv', `${many}2,"b\n3,c\n`, /line 40002: a quote/],
    ['a quote that a later cell closes', 'a.csv', 'id,text\n1,"a\n2,b\n3,"c"\n', /line 2: a quote/],
    ['two stray quotes', 'a.csv', 'id,text\n1,"a\n2,b\n3,c"\n', /line 2: a quote/],
    ['a quotation over rows', 'a.tsv', 'source\ttarget\n"Go\tGeh\nnow"\tjetzt\n', /line 2: a quote/],
    ['an unquoted comma', 'a.csv', 'id,text\n1,a, b\n', /line 2: 3 cells, but the header has 2/],
    ['an unquoted line break', 'a.csv', 'id,text\n1,a\nb\n', /record 2: "text" is missing/],
    ['no known column', 'a.csv', 'id,en,de\n1,a,b\n', /"en", "de".*--text-column/],
    ['two text columns', 'a.csv', 'Text,text\na,b\n', /several columns.*--text-column/],
    ['a source beside a text', 'a.jsonl', '{"text":"a","source":"web"}', /several columns.*--text-column/],
    ['no header', 'a.csv', 'Come in\nWait here\n', /--text-column "Come in".*--no-header/],
    ['two columns and no header', 'a.tsv', 'Yes.\tJa.\nNo.\tNein.\n', /--no-header/],
    ['columns in a text file', 'a.txt', 'Yes.\tJa.\nNo.\tNein.\n', /tabs.*--no-header/],
    ['a cell that reads as a header', 'a.csv', 'No;Line;Kind\n1;a;note\n\n2;b;text\n3;c;note\n', /"Line"/],
    ['an empty file', 'a.csv', '', /has no rows/],
    ['a header alone', 'a.csv', 'id,text\n', /has no rows/],
    ['a record as a text', 'a.jsonl', '{"pair":{"en":"a"}}', /--text-column pair.en/],
    ...['md', 'srt', 'vtt', 'po', 'html'].map((end) => [end, `a.${end}`, 'Hi', /not read.*rename it to .txt/]),
    ['a title or a header', 'a.csv', 'Words\ntext\na\n', /starts with "Words"/],
    ['broken JSON', 'a.jsonl', '{"text":"a"}\n\n{"text":\n', /line 3: not JSON Lines/],
    ['a list as a text', 'a.jsonl', '{"text":["a"]}', /is a list/],
    ['cut gzip', 'a.txt.gz', gzipSync(many).subarray(0, 60), /not a whole gzip file/],
    ['a false workbook', 'a.xlsx', clean, /not a readable workbook/],
    ['false Parquet', 'a.parquet', clean, /not readable Parquet/],
    ['another format', 'a.xls', clean, /\.xls files are not read/],
    ['an endless line', 'a.txt', 'a'.repeat(16_100_000), /over 16 MB/],
  ])('is named: %s', async (_, name, content, message) => {
    const error = await read(name, content).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(InputError);
    expect(error.message).toMatch(message);
  });

  it('is named for a missing file, a folder and a workbook of several tables', async () => {
    await expect(openRows(join(folder, 'none.parquet'))).rejects.toThrow(/does not exist/);
    await expect(openRows(folder)).rejects.toThrow(/is a folder/);
    await expect(read('a.xlsx', await workbook([['text'], ['a']], [['text'], ['b']]))).rejects.toThrow(/"S0", "S1"/);
  });
});

describe('translations', () => {
  it('are paired with their sources, and no other column passes for one', async () => {
    const pairs = await collect(await openPairs(file('a.csv', 'Target,OpenInput\nwall,Wand\n')));
    expect(pairs).toEqual([{ id: '0', source: 'Wand', translation: 'wall' }]);
    await expect(openPairs(file('a.csv', 'source,genre\nWand,note\n'))).rejects.toThrow(/no translation column/);
  });

  it('say whether their file has ids, and are never its sources', async () => {
    const lines = await openTranslations(file('a.txt', 'wall\n'));
    const table = await openTranslations(file('a.csv', 'id,text,reference\n7,Wand,wall\n'));
    expect([lines.hasIds, await collect(lines)]).toEqual([false, [{ id: '0', translation: 'wall' }]]);
    expect([table.hasIds, await collect(table)]).toEqual([true, [{ id: '7', translation: 'wall' }]]);
    await expect(openTranslations(file('a.csv', 'id,source\n1,Wand\n'))).rejects.toThrow(/no translation column/);
  });
});
