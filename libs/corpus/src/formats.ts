import { extname } from 'node:path';

/** Each output format's file extension and media type. */
export const formats = {
  csv: { extension: 'csv', mediaType: 'text/csv; charset=utf-8' },
  tsv: { extension: 'tsv', mediaType: 'text/tab-separated-values; charset=utf-8' },
  jsonl: { extension: 'jsonl', mediaType: 'application/x-ndjson; charset=utf-8' },
  txt: { extension: 'txt', mediaType: 'text/plain; charset=utf-8' },
  xlsx: { extension: 'xlsx', mediaType: 'application/vnd.openxmlformats-officedocument.spreadsheetml.sheet' },
  parquet: { extension: 'parquet', mediaType: 'application/vnd.apache.parquet' },
  submission: { extension: 'csv', mediaType: 'text/csv; charset=utf-8' },
} as const;

export type Format = keyof typeof formats;
/** A format that a file's name can give. */
export type FileFormat = Exclude<Format, 'submission'>;
export const formatNames = Object.keys(formats) as [Format, ...Format[]];

const aliases = new Map([
  ['text', 'txt'],
  ['ndjson', 'jsonl'],
  ['tab', 'tsv'],
]);

export function findFormat(name: string): Format | undefined {
  const lower = name.toLowerCase();
  return formatNames.find((format) => format === (aliases.get(lower) ?? lower));
}

export function isGzipped(name: string): boolean {
  return /\.gz$/i.test(name);
}

export function extensionOf(name: string): string {
  return extname(isGzipped(name) ? name.slice(0, -3) : name)
    .slice(1)
    .toLowerCase();
}

export function formatOfName(name: string): FileFormat | undefined {
  const format = findFormat(extensionOf(name));
  return format === 'submission' ? undefined : format;
}
