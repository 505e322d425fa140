// ATF, in which CDLI and ORACC publish tablets. This reads its structure; the notation inside a line is left as it is.
import { InputError } from '#errors';
import type { TableRecord } from '../cells.js';
import { limits, tooLong } from '../limits.js';
import type { Contents } from './contents.js';

const gap = '[...]';
const tellsOfLoss =
  /\b(broken|breaks?|missing|lost|lacuna|destroyed|damaged|effaced|eroded|abraded|illegible|unreadable|traces)\b/i;

/** Surfaces and columns, comments, links to composite texts, and other renderings of the line above. */
const structure = /^(@|#|>>|<< ?[A-Z]|\|\||=[:={])/;
/** CDLI's download puts lines such as `Museum no.: BM 1` before each tablet. */
const catalogueEntry = /^[A-Z][A-Za-z]*[ a-z(][^:]{0,40}:(\s|$)/;
/** `1.`, `12'.`, `a+3.` and `2.b.`, or `4.a-na` where the space was forgotten. */
const lineNumber = /^(?=\S{0,12}\d)[\w'′’ʹ+.-]{1,20}\.(\s+|$)|^\d+['′’ʹ]*\.(?=\D)/;

export const startsTablet = (line: string): boolean => /^& ?[PQX]\d{6}\b/.test(line);

class Tablet {
  private readonly text: string[] = [];
  private readonly translation: string[] = [];
  /** Inside ORACC's `@translation` block, its language. */
  private blockLanguage?: string;
  /** Where a line that starts with a space is continued. */
  private continued?: string[];
  length = 0;

  constructor(private readonly heading?: string) {}

  /** Lines above the first heading are a tablet only if they hold text. */
  get isRow(): boolean {
    return this.heading !== undefined || this.text.length > 0;
  }

  toRecord(position: number): TableRecord {
    const [id, ...label] = (this.heading ?? String(position)).split('=');
    const [transliteration, translation] = [this.text.join('\n'), this.translation.join('\n')];
    return { id: id.trim(), label: label.join('=').trim(), transliteration, translation };
  }

  add(written: string, where: () => string): void {
    const line = written.trim();
    this.length += written.length + 1;
    if (line === '') return;
    const isIndented = /^\s/.test(written) && !lineNumber.test(line) && !structure.test(line) && line[0] !== '$';
    if (isIndented && this.continued) return void (this.continued[this.continued.length - 1] += ` ${line}`);
    this.continued = undefined;

    if (/^@translation\b/.test(line)) this.blockLanguage = /\s([a-z]{2})(\s|$)/.exec(line)?.[1] ?? 'en';
    else if (/^@end\s+translation/.test(line)) this.blockLanguage = undefined;
    else if (this.blockLanguage !== undefined) this.addToBlock(line);
    else if (/^#\s?tr(\.en)?\s?:/.test(line)) this.push(this.translation, line.slice(line.indexOf(':') + 1));
    else if (line[0] === '$') this.addState(line);
    else if (structure.test(line)) this.continued = [''];
    else if (lineNumber.test(line)) this.push(this.text, line.replace(lineNumber, ''));
    else if (/^\d+['′’ʹ]*\s/.test(line)) {
      throw new InputError(`${where()}: its first number could be a quantity or a line number. Start it as in "1. ".`);
    } else if (catalogueEntry.test(line)) this.continued = [''];
    else this.push(this.text, line);
  }

  private push(lines: string[], text: string): void {
    if (text.trim() === '') return;
    lines.push(text.trim());
    this.continued = lines;
  }

  /** "rest broken" and then "beginning broken" are one gap. A ruling or a blank space is none. */
  private addState(line: string): void {
    if (tellsOfLoss.test(line) && this.text.at(-1) !== gap) this.text.push(gap);
  }

  private addToBlock(line: string): void {
    const text = line.replace(/^@\([^)]*\)/, '').replace(lineNumber, '');
    if (this.blockLanguage === 'en' && !/^(@[a-z]+(\s|$)|[#$])/.test(text)) this.push(this.translation, text);
  }
}

/** One record a tablet. */
export function readAtf(lines: AsyncIterable<string[]>, name: string): Contents {
  async function* batches() {
    let [number, position] = [0, 0];
    const where = () => `${name}, line ${number}`;
    let tablet = new Tablet();
    for await (const batch of lines) {
      const records: TableRecord[] = [];
      for (const line of batch) {
        number++;
        if (line.trimStart().startsWith('&')) {
          if (tablet.isRow) records.push(tablet.toRecord(position++));
          tablet = new Tablet(line.trimStart().slice(1));
        } else tablet.add(line, where);
        if (tablet.length > limits.rowBytes) throw tooLong(where());
      }
      yield records;
    }
    if (tablet.isRow) yield [tablet.toRecord(position)];
  }
  return { columns: ['id', 'label', 'transliteration', 'translation'], batches: batches() };
}
