import { Unzip, UnzipInflate, unzipSync } from 'fflate';
import { LimitError } from '#errors';

// A workbook is unzipped and parsed whole, at many times its size.
const maxBytes = 50_000_000;
const maxUnzippedBytes = 200_000_000;

export async function readZipped(chunks: AsyncIterable<Buffer>, name: string): Promise<Buffer> {
  const parts: Buffer[] = [];
  let size = 0;
  for await (const chunk of chunks) {
    size += chunk.length;
    if (size > maxBytes) throw new LimitError(`${name} is over ${maxBytes / 1e6} MB. Save it as CSV.`);
    parts.push(chunk);
  }
  return Buffer.concat(parts);
}

function sizeCounter(name: string): (bytes: number) => void {
  let size = 0;
  return (bytes) => {
    size += bytes;
    if (size > maxUnzippedBytes)
      throw new LimitError(`${name} is over ${maxUnzippedBytes / 1e6} MB when unzipped. Save it as CSV.`);
  };
}

/** The sizes that a zip file states may be false, so its parts are first unzipped in small steps and counted. */
function checkUnzipped(zipped: Buffer, name: string): void {
  const count = sizeCounter(name);
  let bytes = 0;
  const unzip = new Unzip((part) => {
    part.ondata = (_, chunk) => void (bytes += chunk?.length ?? 0);
    part.start();
  });
  unzip.register(UnzipInflate);
  const step = 16_384;
  for (let at = 0; at < zipped.length; at += step, bytes = 0) {
    unzip.push(zipped.subarray(at, at + step));
    count(bytes);
  }
}

/** A zip file's XML parts, by their paths in lower case. */
export function unzipXml(zipped: Buffer, name: string): Map<string, Uint8Array> {
  checkUnzipped(zipped, name);
  const count = sizeCounter(name);
  const parts = unzipSync(zipped, {
    filter(part) {
      // Each entry counts for something, since a damaged directory can claim billions of empty ones.
      count(Math.max(part.size, part.originalSize, 1000));
      return /\.(xml|rels)$/i.test(part.name);
    },
  });
  return new Map(Object.entries(parts).map(([path, bytes]) => [path.replaceAll('\\', '/').toLowerCase(), bytes]));
}
