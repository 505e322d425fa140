import { type AsyncBuffer, type FileMetaData, parquetMetadataAsync, type SchemaElement } from 'hyparquet';
import { markGeoColumns } from 'hyparquet/src/geoparquet.js';
import { LimitError } from '#errors';
import { limits, tooDeep, tooWide } from '../limits.js';
import { checkThrift } from './thrift.js';

function checkSchema(schema: SchemaElement[], name: string): void {
  if (schema.filter((element) => !element.num_children).length > limits.columns) throw tooWide(name);
  if (schema.some((element) => element.name.length > limits.nameLength)) {
    throw new LimitError(`${name}: a column's name is over ${limits.nameLength} characters. Shorten it.`);
  }
  // The schema lists a tree depth first. This holds how many children each open group still has to come.
  const open: number[] = [];
  for (const { name: group, num_children: children = 0 } of schema) {
    if (!Number.isInteger(children) || children < 0 || children >= schema.length) {
      throw new Error(`its schema gives "${group}" an impossible number of fields`);
    }
    while (open.at(-1) === 0) open.pop();
    if (open.length > 0) open[open.length - 1]--;
    if (children && open.push(children) > limits.depth) throw tooDeep(name);
  }
}

/** A file ends with its footer, the footer's length and `PAR1`. hyparquet refuses any other ending. */
async function checkFooter(file: AsyncBuffer): Promise<void> {
  const end = file.byteLength - 8;
  if (end < 0) throw new Error('it is too short');
  const tail = Buffer.from(await file.slice(end));
  const start = end - tail.readUInt32LE();
  if (tail.toString('latin1', 4) !== 'PAR1' || start < 0) return;
  checkThrift({ view: new DataView(await file.slice(start)), offset: 0 });
}

/** Reads a file's metadata, and refuses a schema that is damaged or too large. */
export async function readFooter(file: AsyncBuffer, name: string): Promise<FileMetaData> {
  await checkFooter(file);
  // The search for GeoParquet's columns never ends on a negative number of fields, so it waits for the check.
  const metadata = await parquetMetadataAsync(file, { geoparquet: false });
  checkSchema(metadata.schema, name);
  markGeoColumns(metadata.schema, metadata.key_value_metadata);
  return metadata;
}
