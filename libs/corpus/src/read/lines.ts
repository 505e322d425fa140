import { isUtf8 } from 'node:buffer';
import { InputError } from '#errors';
import { limits, tooLong } from '../limits.js';

const lineFeed = 0x0a;
const isText = (bytes: Buffer) => isUtf8(bytes) && !bytes.includes(0);

function notText(bytes: Buffer, first: number, name: string): InputError {
  const lines = bytes.toString('latin1').split('\n');
  const line = first + lines.findIndex((text) => !isText(Buffer.from(text, 'latin1')));
  const fault = isUtf8(bytes) ? 'a NUL character, as in UTF-16 or a binary file' : 'the encoding is not UTF-8';
  return new InputError(
    `${name}, line ${line}: ${fault}. Save it as UTF-8 text ("CSV UTF-8" in Excel), or convert it with iconv.`,
  );
}

/** Excel's "Macintosh" formats end rows with CR, and keep LF for breaks inside a cell. */
function endsLinesWithCr(start: string): boolean {
  return /^[^\n\r]*\r[^\n\r]/.test(start) && start.split(/\r(?!\n)/).length >= start.split('\n').length;
}

/** Batches of lines without their LF or CRLF and without a byte order mark. U+2028 and a stray CR are text. */
export async function* readLines(chunks: AsyncIterable<Buffer>, name: string): AsyncGenerator<string[]> {
  let line = 1;
  let pending: Buffer[] = [];
  let pendingBytes = 0;
  let hasCrEnds: boolean | undefined;

  function take(): string[] {
    const bytes = Buffer.concat(pending);
    if (!isText(bytes)) throw notText(bytes, line, name);
    // Files that were concatenated have a mark at the start of each.
    const text = bytes.toString().replace(/(?<![^\n])\uFEFF/g, '');
    hasCrEnds ??= endsLinesWithCr(text);
    const lines = text.split(hasCrEnds ? /\r\n?|\n/ : text.includes('\r') ? /\r{0,2}\n/ : '\n');
    if (lines.at(-1) === '') lines.pop();
    line += lines.length;
    [pending, pendingBytes] = [[], 0];
    return lines;
  }

  for await (const chunk of chunks) {
    const end = chunk.lastIndexOf(lineFeed) + 1;
    if (end > 0) {
      pending.push(chunk.subarray(0, end));
      yield take();
    }
    pending.push(chunk.subarray(end));
    pendingBytes += chunk.length - end;
    if (pendingBytes > limits.rowBytes) throw tooLong(`${name}, line ${line}`);
  }
  yield take();
}
