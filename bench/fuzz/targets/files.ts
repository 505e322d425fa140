import { writeFileSync } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { collect, encodeRecords, type Format, keepColumns, openRows, type RowOptions } from '#corpus';
import { selectFile } from '#karum/files/select-file';
import { encodedParquet, textRow, typedParquet, typedSheet, workbookParts, zipParts } from '../samples.js';
import type { FuzzTargets } from '../target.js';

const outputs: Format[] = ['csv', 'jsonl', 'parquet', 'jsonl', 'parquet', 'csv', 'xlsx'];

/** Reads a file and writes its rows, which pass through JSON as in a job. The input's length picks the options. */
function copy(name: string, choices: RowOptions[] = [{}]) {
  return async (input: Buffer, path: string) => {
    const file = await openRows({ path, name }, { keepColumns: true, ...choices[input.length % choices.length] });
    const kept = keepColumns(['id', 'text'], file.otherColumns, JSON.parse(JSON.stringify(file.columnTypes)));
    const records = (await collect(file)).map(({ columns, ...row }) => kept.add(row, columns));
    const layout = { columns: kept.columns, types: kept.types, textColumn: 'text' };
    await buffer(encodeRecords([JSON.parse(JSON.stringify(records))], outputs[input.length % outputs.length], layout));
  };
}

const parts = workbookParts(typedSheet, { name: 'Old', rows: textRow('text'), isHidden: true });
const jsonTokens = ['"', '\\', '\\"', '[', ']', '{"a":', '}', ',', ':', 'null', '{"$number":"1"}', '\\ud800'];
const segment =
  '{"source":"a","translation":"b","confidence":1,"candidates":[{"text":"b","count":2,"utility":9},{"text":"c","count":1,"utility":1}]}';

export const targets: FuzzTargets = {
  lines: {
    samples: () => ['\uFEFFThe wall fell.\r\n\r\nšu-ma lá iš-qú-ul\r\n', 'one\rtwo\rthree\r', 'id\ttext\n1\ta\n'],
    tokens: ['\r\n', '\t', '\u2028', '{"text":', 'text', ',', '&P000001'],
    run: copy('input', [{}, { header: false }]),
  },
  delimited: {
    samples: () => [
      'id,text,note\n007,"šu, ""a""\nb",x\n2,5" nail,\n',
      'sep=;\nTablets\n\nID;Text\r\n1;a, b\r\n2;"c"\r\n',
      'id, source, target\n1, a, b\n',
      'text\nHi, you\n""\n',
    ],
    tokens: ['"', '""', ',', ';', '\t', '|', ', ', 'text', 'id', 'sep=', '=', '\r\n', 'constructor'],
    run: copy('input.csv', [{}, {}, {}, { quotes: false }, { header: false, textColumn: '2' }]),
  },
  'json-lines': {
    samples: () => [
      '{"id":12345678901234567891,"text":"a\\"b","pair":{"en":"c","n":[1.5,true]}}\n{"id":2,"text":null}\n',
    ],
    tokens: jsonTokens,
    run: copy('input.jsonl', [{}, { textColumn: 'pair.en' }]),
  },
  atf: {
    samples: () => [
      "Museum no.: 1\n&P000001 = Kt 1\n#atf: lang akk\n@obverse\n1. 2(disz) _ma-na_\n  a-na\n#tr.en: Two minas\n$ rest broken\n>>Q1 2\n&P000002\n1'. x\n@translation labeled en project\n@(1) A sign\n",
    ],
    tokens: ['\n&', '\n@', '\n$ ', '\n#tr.en:', '\n ', '1. ', '=', '@end translation', 'broken'],
    run: copy('input.atf'),
  },
  'xlsx-zip': { samples: () => [zipParts(parts)], run: copy('input.xlsx') },
  // Changed bytes seldom get past the zip, so this one changes the XML, a part on each line, and then zips it.
  xlsx: {
    samples: () => [Object.values(parts).join('\n')],
    tokens: [
      '<row>',
      '</row>',
      '<c r="XFD1048576">',
      '<c>',
      '</c>',
      '<v>',
      '</v>',
      ' t="s"',
      ' s="1"',
      '&#',
      '9',
      ';',
      '[h]',
      'e',
    ],
    run(input, path) {
      const lines = input.toString().split('\n');
      const zipped = `${path}.xlsx`;
      writeFileSync(zipped, zipParts(Object.fromEntries(Object.keys(parts).map((part, i) => [part, lines[i] ?? '']))));
      return copy('input.xlsx', [{}, { sheet: 'Lines' }])(input, zipped);
    },
  },
  parquet: {
    samples: () => [typedParquet(), encodedParquet()],
    run: copy('input.parquet', [{}, { textColumn: 'pair.en' }]),
  },
  select: {
    samples: () => [
      '{"id":1,"source":"a","candidates":["a b","a c","a b"]}\n',
      `{"translation":"b b","segments":[${segment},${segment}]}\n`,
    ],
    tokens: [...jsonTokens, '"a",', '9', `${segment},`],
    run: (_, path) => selectFile({ path, name: 'input.jsonl' }, { output: `${path}.jsonl` }),
  },
};
