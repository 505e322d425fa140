import { isUtf8 } from 'node:buffer';
import { InputError } from '#errors';

/** Bounds memory when a file has no line breaks or a quote never closes. */
export const maxRowBytes = 16_000_000;

const lineFeed = 0x0a;
const isText = (bytes: Buffer) => isUtf8(bytes) && !bytes.includes(0);

function notText(bytes: Buffer, first: number, name: string): InputError {
  const lines = bytes.toString('latin1').split('\n');
  const line = first + lines.findIndex((text) => !isText(Buffer.from(text, 'latin1')));
  return new InputError(
    `${name}, line ${line}: the encoding is not UTF-8. Save the file as UTF-8 ("CSV UTF-8" in Excel), or convert it with iconv.`,
  );
}

/** Batches of lines without their LF or CRLF and without a byte order mark. U+2028 and a stray CR are text. */
export async function* readLines(chunks: AsyncIterable<Buffer>, name: string): AsyncGenerator<string[]> {
  let line = 1;
  let pending: Buffer[] = [];
  let pendingBytes = 0;

  function take(): string {
    const bytes = Buffer.concat(pending);
    if (!isText(bytes)) throw notText(bytes, line, name);
    // Files that were concatenated have a mark at the start of each.
    return bytes.toString().replace(/(?<![^\n])\uFEFF/g, '');
  }

  for await (const chunk of chunks) {
    const end = chunk.lastIndexOf(lineFeed) + 1;
    if (end > 0) {
      pending.push(chunk.subarray(0, end));
      const text = take();
      const lines = text.split(text.includes('\r') ? /\r{0,2}\n/ : '\n').slice(0, -1);
      line += lines.length;
      [pending, pendingBytes] = [[], 0];
      yield lines;
    }
    pending.push(chunk.subarray(end));
    pendingBytes += chunk.length - end;
    if (pendingBytes > maxRowBytes) {
      throw new InputError(`${name}, line ${line}: over ${maxRowBytes / 1e6} MB. Break it into shorter rows.`);
    }
  }
  const last = take();
  // A file with no LF at all may end its lines with CR, as Excel's "Macintosh" formats do.
  if (last !== '') yield line === 1 ? last.replace(/\r$/, '').split('\r') : [last];
}
