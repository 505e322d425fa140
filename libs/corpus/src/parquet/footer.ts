import { type AsyncBuffer, type FileMetaData, parquetMetadataAsync, type SchemaElement } from 'hyparquet';
import { markGeoColumns } from 'hyparquet/src/geoparquet.js';
import { LimitError } from '#errors';
import { limits, tooDeep, tooWide } from '../limits.js';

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

/** Reads a file's metadata, and refuses a schema that is damaged or too large. */
export async function readFooter(file: AsyncBuffer, name: string): Promise<FileMetaData> {
  // The search for GeoParquet's columns never ends on a negative number of fields, so it waits for the check.
  const metadata = await parquetMetadataAsync(file, { geoparquet: false });
  checkSchema(metadata.schema, name);
  markGeoColumns(metadata.schema, metadata.key_value_metadata);
  return metadata;
}
