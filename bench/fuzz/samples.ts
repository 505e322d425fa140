// Workbooks and Parquet files with one of each kind of cell. The tests of the readers use them too.
import { strToU8, zipSync } from 'fflate';
import { type ColumnSource, parquetWriteBuffer, type SchemaElement } from 'hyparquet-writer';

export interface SheetXml {
  name: string;
  /** The `<row>` elements. */
  rows: string;
  isHidden?: boolean;
}

export const textCell = (text: string) => `<c t="inlineStr"><is><t>${text}</t></is></c>`;
export const textRow = (...texts: string[]) => `<row>${texts.map(textCell).join('')}</row>`;

const relationships = (...parts: [type: string, path: string][]) =>
  `<Relationships>${parts.map(([type, path], i) => `<Relationship Id="r${i}" Type="x/${type}" Target="${path}"/>`).join('')}</Relationships>`;

/** The styles 1 to 4 are a date, a time, both, and a percentage. */
export function workbookParts(...sheets: SheetXml[]): Record<string, string> {
  const listed = sheets.map(
    ({ name, isHidden }, i) => `<sheet name="${name}" r:id="r${i}" state="${isHidden ? 'hidden' : 'visible'}"/>`,
  );
  return {
    '_rels/.rels': relationships(['officeDocument', 'xl/workbook.xml']),
    'xl/_rels/workbook.xml.rels': relationships(
      ...sheets.map((_, i): [string, string] => ['worksheet', `${i}.xml`]),
      ['styles', '/xl/styles.xml'],
      ['sharedStrings', 'strings.xml'],
    ),
    'xl/workbook.xml': `<workbook><sheets>${listed.join('')}</sheets></workbook>`,
    'xl/styles.xml': `<styleSheet><numFmts><numFmt numFmtId="164" formatCode="dd.mm.yyyy hh:mm"/></numFmts><cellXfs>${[0, 14, 20, 164, 9].map((id) => `<xf numFmtId="${id}"/>`).join('')}</cellXfs></styleSheet>`,
    'xl/strings.xml':
      '<sst><si><r><t>a &amp;</t></r><r><t> </t></r><r><t>&#x1202D;</t></r><rPh><t>an</t></rPh></si></sst>',
    ...Object.fromEntries(
      sheets.map(({ rows }, i) => [`xl/${i}.xml`, `<worksheet><sheetData>${rows}</sheetData></worksheet>`]),
    ),
  };
}

export function zipParts(parts: Record<string, string>): Uint8Array {
  const files = Object.entries(parts).map(([path, xml]) => [path, strToU8(xml)]);
  return zipSync(Object.fromEntries(files), { mtime: '2020-01-01T12:00' });
}

export const typedSheet: SheetXml = {
  name: 'Lines',
  rows:
    textRow('id', 'text', 'share', 'day', 'hour', 'moment', 'count', 'sure', 'lookup') +
    '<row r="2"><c r="A2"><v>1.1000000000000001</v></c><c t="s"><v>0</v></c><c s="4"><v>7.0000000000000007E-2</v></c>' +
    '<c s="1"><v>45352</v></c><c s="2"><v>0.60416666666666663</v></c><c s="3"><v>45352.604166666664</v></c>' +
    '<c><v>-1900</v></c><c t="b"><v>1</v></c><c t="e"><f>NA()</f><v>#N/A</v></c></row>' +
    textRow('2', 'b'),
};

const column = (element: SchemaElement, first: unknown, ...inner: SchemaElement[]) => ({
  schema: [{ repetition_type: 'OPTIONAL' as const, ...element }, ...inner],
  name: element.name,
  data: [first, null],
});
const utf8 = { type: 'BYTE_ARRAY', converted_type: 'UTF8', repetition_type: 'OPTIONAL' } as const;

/** Each encoding of values, uncompressed so that changed bytes reach its decoder. */
export function encodedParquet(): Uint8Array {
  const rows = <T>(valueOf: (i: number) => T) =>
    Array.from({ length: 20 }, (_, i) => (i % 7 === 3 ? null : valueOf(i)));
  const columnData: ColumnSource[] = [
    { name: 'text', data: rows((i) => `line ${i}`), type: 'STRING', encoding: 'DELTA_BYTE_ARRAY' },
    { name: 'note', data: rows((i) => 'a'.repeat(i % 3)), type: 'STRING', encoding: 'DELTA_LENGTH_BYTE_ARRAY' },
    { name: 'side', data: rows((i) => (i % 2 ? 'left' : 'right')), type: 'STRING', encoding: 'RLE_DICTIONARY' },
    { name: 'small', data: rows((i) => i * i), type: 'INT32', encoding: 'DELTA_BINARY_PACKED' },
    { name: 'long', data: rows((i) => BigInt(i * i)), type: 'INT64', encoding: 'DELTA_BINARY_PACKED' },
    { name: 'share', data: rows((i) => i / 4), type: 'FLOAT', encoding: 'BYTE_STREAM_SPLIT' },
    { name: 'sure', data: rows((i) => i > 9), type: 'BOOLEAN', encoding: 'RLE' },
  ];
  return new Uint8Array(parquetWriteBuffer({ columnData, codec: 'UNCOMPRESSED', statistics: false }));
}

export function typedParquet(): Uint8Array {
  const columns = [
    column({ name: 'text', ...utf8 }, 'a'),
    column({ name: 'small', type: 'INT32' }, 7),
    column({ name: 'long', type: 'INT64' }, 2n ** 62n + 1n),
    column({ name: 'share', type: 'FLOAT' }, 0.07),
    column({ name: 'nan', type: 'DOUBLE' }, NaN),
    column(
      {
        name: 'price',
        type: 'FIXED_LEN_BYTE_ARRAY',
        type_length: 10,
        converted_type: 'DECIMAL',
        precision: 22,
        scale: 2,
      },
      -(10n ** 20n) - 10n,
    ),
    column({ name: 'day', type: 'INT32', converted_type: 'DATE' }, -1),
    column({ name: 'hour', type: 'INT64', converted_type: 'TIME_MICROS' }, 52_200_000_001n),
    column({ name: 'moment', type: 'INT64', converted_type: 'TIMESTAMP_MICROS' }, -1n),
    column({ name: 'bytes', type: 'BYTE_ARRAY' }, Uint8Array.of(0, 255)),
    column(
      { name: 'pair', num_children: 2 },
      { en: 'b', counts: [1n, 2n] },
      { name: 'en', ...utf8 },
      { name: 'counts', repetition_type: 'OPTIONAL', converted_type: 'LIST', num_children: 1 },
      { name: 'list', repetition_type: 'REPEATED', num_children: 1 },
      { name: 'element', repetition_type: 'OPTIONAL', type: 'INT64' },
    ),
  ];
  const schema = [{ name: 'root', num_children: columns.length }, ...columns.flatMap((one) => one.schema)];
  return new Uint8Array(parquetWriteBuffer({ schema, columnData: columns.map(({ name, data }) => ({ name, data })) }));
}
