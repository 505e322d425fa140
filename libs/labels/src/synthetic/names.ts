import { cellText, collect, findColumn, type Input, openTable } from '#corpus';
import { InputError } from '#errors';
import { presets } from '#text';

/** A person's name as a translation writes it, with the ways that tablets spell it. */
export interface Name {
  name: string;
  spellings: string[];
}

const nameColumns = ['Name', 'translation'];
const spellingColumns = ['Spellings_semicolon_separated', 'spellings', 'transliteration'];

const wholeName = /^\p{Lu}[\p{L}ʾ']+(?:-[\p{L}ʾ']+)*$/u;
const wholeSpelling = /^(?:\{\p{L}+\})?\p{L}[\p{L}\d]*(?:[-.](?:\{\p{L}+\})?\p{L}[\p{L}\d]*)*$/u;
// An onomasticon writes `Šu-A-nu-um` where a tablet has `šu-a-nu-um`. A sign all in capitals is a logogram and stays.
const initial = /(?<![\p{L}.])\p{Lu}(?![\p{Lu}.])/gu;

function spellingOf(written: string, name: string): string | undefined {
  // These marks offer alternatives, and normalising would run them together.
  if (/[/?]/.test(written)) return undefined;
  const spelling = presets.akkadian.normalize(written).replace(initial, (letter) => letter.toLowerCase());
  // The particle -ma is sometimes cited with the name.
  const hasParticle = spelling.endsWith('-ma') && !/m[aāâ]?$/.test(name);
  return wholeSpelling.test(spelling) && !hasParticle ? spelling : undefined;
}

/** Reads an onomasticon with a row for each name or for each spelling. Broken and unread names are left out. */
export async function readNames(input: Input): Promise<Name[]> {
  const table = await openTable(input, [...nameColumns, ...spellingColumns]);
  const records = await collect(table);
  const [nameColumn, spellingColumn] = [nameColumns, spellingColumns].map((names) => findColumn(table.columns, names));
  if (nameColumn === undefined || spellingColumn === undefined) {
    throw new InputError(
      `${table.name} is no onomasticon. Give it the columns Name and Spellings_semicolon_separated, ` +
        'or translation and transliteration.',
    );
  }
  const names = new Map<string, Set<string>>();
  for (const record of records) {
    const name = presets.akkadian.tidy(cellText(record[nameColumn]));
    if (!wholeName.test(name) || /\p{Lu}{2}/u.test(name)) continue;
    for (const written of cellText(record[spellingColumn]).split(';')) {
      const spelling = spellingOf(written, name);
      // A name that is given in signs has not been read.
      if (spelling === undefined || spelling.toLowerCase() === name.toLowerCase()) continue;
      names.set(name, (names.get(name) ?? new Set<string>()).add(spelling));
    }
  }
  if (names.size === 0) throw new InputError(`${table.name} has no whole name with a spelling. Add some.`);
  return [...names].map(([name, spellings]) => ({ name, spellings: [...spellings] }));
}
