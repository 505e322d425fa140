import { posix } from 'node:path';
import { InputError, messageOf } from '#errors';
import type { OpenInput } from '../input.js';
import { readSheet, type SharedParts, type WorkbookRow } from './sheet.js';
import { readStyles } from './styles.js';
import { RichText, walkXml } from './xml.js';
import { readZipped, unzipXml } from './zip.js';

export interface Sheet {
  name: string;
  isHidden: boolean;
  /** Parses the rows that are not blank, or only the first `count` of them. */
  rows(count?: number): WorkbookRow[];
}

/** What a part refers to: each reference's id, the last word of its type, and the path it leads to. */
function relationshipsOf(path: string, textOf: (path: string) => string) {
  const { dir, base } = posix.parse(path);
  const found: { id?: string; type: string; path: string }[] = [];
  walkXml(textOf(posix.join(dir, '_rels', `${base}.rels`)), {
    open(name, attribute) {
      if (name !== 'Relationship') return;
      const target = posix.resolve('/', dir, attribute('Target') ?? '').slice(1);
      found.push({ id: attribute('Id'), type: posix.basename(attribute('Type') ?? ''), path: target });
    },
  });
  return found;
}

function readStrings(xml: string): string[] {
  const strings: string[] = [];
  const rich = new RichText();
  walkXml(xml, {
    open: (name) => rich.open(name),
    close: (name, text) => (name === 'si' ? void strings.push(rich.take()) : rich.close(name, text)),
  });
  return strings;
}

function sheetsOf(parts: Map<string, Uint8Array>, file: string): Sheet[] {
  const decoder = new TextDecoder('utf-8', { fatal: true });
  function textOf(path: string): string {
    const bytes = parts.get(path.toLowerCase());
    if (!bytes) throw new Error(`it lacks ${path}`);
    return decoder.decode(bytes);
  }
  const main = relationshipsOf('', textOf).find(({ type }) => type === 'officeDocument')?.path ?? 'xl/workbook.xml';
  const related = relationshipsOf(main, textOf);
  function read<T>(type: string, parse: (xml: string) => T[]): T[] {
    const part = related.find((one) => one.type === type && parts.has(one.path.toLowerCase()));
    return part ? parse(textOf(part.path)) : [];
  }
  const shared: SharedParts = {
    strings: read('sharedStrings', readStrings),
    styles: read('styles', readStyles),
    dayOffset: 0,
  };
  const byId = new Map(related.map((part) => [part.id, part]));
  const sheets = new Map<string, Sheet>();
  walkXml(textOf(main), {
    open(tag, attribute) {
      // Old Macintosh workbooks count days from 1904.
      if (tag === 'workbookPr' && /^(1|true)$/.test(attribute('date1904') ?? '')) shared.dayOffset = 1462;
      if (tag !== 'sheet') return;
      const [name = '', part] = [attribute('name'), byId.get(attribute('id'))];
      if (!part) throw new Error(`it lacks the sheet "${name}"`);
      const rows = (count?: number) => readSheet(textOf(part.path), shared, `${file}, sheet "${name}"`, count);
      if (part.type === 'worksheet')
        sheets.set(part.path.toLowerCase(), { name, isHidden: /hidden/i.test(attribute('state') ?? ''), rows });
    },
  });
  return [...sheets.values()];
}

export async function openWorkbook({ bytes, name }: OpenInput): Promise<Sheet[]> {
  function explained<T>(parse: () => T): T {
    try {
      return parse();
    } catch (error) {
      if (error instanceof InputError) throw error;
      throw new InputError(
        `${name} is not a readable workbook (${messageOf(error)}). Save it again as .xlsx, with no password.`,
      );
    }
  }
  const zipped = await readZipped(bytes, name);
  const sheets = explained(() => sheetsOf(unzipXml(zipped, name), name));
  return sheets.map((sheet) => ({ ...sheet, rows: (count) => explained(() => sheet.rows(count)) }));
}
