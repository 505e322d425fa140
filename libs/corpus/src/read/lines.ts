import { InputError } from '#errors';

/** Bounds memory when a file has no line breaks or a quote never closes. */
export const maxRowLength = 16_000_000;

/** Consecutive lines of a file, without their line ends. */
export interface Lines {
  /** The number of the first, from 1. */
  first: number;
  lines: string[];
}

/** Decodes UTF-8, drops a byte order mark, and splits at LF or CRLF only: U+2028 and a lone CR are text. */
export async function* readLines(bytes: AsyncIterable<Buffer>, name: string): AsyncGenerator<Lines> {
  const decoder = new TextDecoder('utf-8', { fatal: true });
  let first = 1;
  let rest = '';

  function decode(chunk?: Buffer): string {
    try {
      const text = decoder.decode(chunk, { stream: chunk !== undefined });
      if (!text.includes('\0')) return text;
    } catch {
      // Reported below, with its line.
    }
    const before = chunk?.toString().split(/(?!^\uFFFD+)\uFFFD|\0/, 1)[0] ?? '';
    const line = first + before.split('\n').length - 1;
    throw new InputError(
      `${name} is not UTF-8 text, at line ${line}. Save it as UTF-8 ("CSV UTF-8" in Excel), or convert it with iconv.`,
    );
  }

  for await (const chunk of bytes) {
    const text = decode(chunk);
    rest += text;
    if (text.includes('\n')) {
      const lines = rest.split(rest.includes('\r') ? /\r*\n/ : '\n');
      rest = lines.pop() ?? '';
      yield { first, lines };
      first += lines.length;
    } else if (rest.length > maxRowLength) {
      throw new InputError(`${name}, line ${first}: over ${maxRowLength} characters. Break it into shorter rows.`);
    }
  }
  rest += decode();
  if (rest !== '') yield { first, lines: [rest] };
}
