import { cellText, findColumn, idColumns, type Input, openRows, openTable, type TableRecord } from '#corpus';
import { InputError } from '#errors';
import { lettersOf } from '../overlap/letters.js';
import { type LabelledPair, pairOf } from '../records.js';
import { tabletKey } from '../tablets.js';
import { referenceKeys } from './keys.js';

const catalogueColumns = ['aliases', 'label', 'excavation_no'];
const referenceColumns = ['reference', 'tablet', 'ref', ...catalogueColumns];
const translationColumns = ['translation', 'target'];

export interface RecoverOptions {
  /** Tablets with their ids and transliterations. */
  corpus: Input;
  /** Ids with references, where the corpus lacks them. */
  catalogue?: Input;
}

export interface Unresolved {
  /** The row's place among those of the file, from 1. */
  row: number;
  reference: string;
  problem: 'ambiguous' | 'unmatched' | 'no transliteration' | 'no translation';
  /** The tablets that it could be. */
  tablets: string[];
}

class Catalogue {
  private readonly tablets = new Map<string, Set<string>>();

  get isEmpty(): boolean {
    return this.tablets.size === 0;
  }

  add(id: string, record: TableRecord = {}): void {
    const columns = catalogueColumns.flatMap((name) => findColumn(Object.keys(record), [name]) ?? []);
    for (const key of columns.flatMap((column) => referenceKeys(cellText(record[column])))) {
      // A cell such as `unknown` names no tablet.
      if (/\d/.test(key)) this.tablets.set(key, (this.tablets.get(key) ?? new Set<string>()).add(tabletKey(id)));
    }
  }

  /** The tablets that fit every part of a reference, or all that are named if the parts disagree. */
  find(reference: string): string[] {
    const found = referenceKeys(reference).map((key) => [...(this.tablets.get(key) ?? [])]);
    if (found.some((ids) => ids.length === 0)) return [];
    const named = [...new Set(found.flat())];
    const agreed = named.filter((id) => found.every((ids) => ids.includes(id)));
    return agreed.length > 0 ? agreed : named;
  }
}

async function openWith(input: Input, ...wanted: string[][]) {
  const table = await openTable(input, wanted.flat());
  const columns = wanted.flatMap((names) => findColumn(table.columns, names) ?? []);
  const missing = wanted.find((names) => findColumn(table.columns, names) === undefined);
  if (!missing) return { batches: table.batches, columns };
  await table.close();
  throw new InputError(`${table.name} has no column "${missing[0]}". Name one of its columns: ${missing.join(', ')}.`);
}

async function readCorpus(options: RecoverOptions) {
  const catalogue = new Catalogue();
  const texts = new Map<string, { id: string; text: string }[]>();
  const rows = await openRows(options.corpus, { keepColumns: true });
  for await (const batch of rows.batches) {
    for (const { id, text, columns } of batch) {
      catalogue.add(id, columns);
      // An id may repeat. It is still one tablet while its rows agree on the text.
      const known = texts.get(tabletKey(id)) ?? [];
      if (text.trim() === '' || known.some((other) => lettersOf(other.text) === lettersOf(text))) continue;
      texts.set(tabletKey(id), [...known, { id, text }]);
    }
  }
  if (options.catalogue !== undefined) {
    const { batches, columns } = await openWith(options.catalogue, idColumns, catalogueColumns);
    for await (const batch of batches) for (const record of batch) catalogue.add(cellText(record[columns[0]]), record);
  }
  if (catalogue.isEmpty) {
    throw new InputError(
      `${rows.name} has no references in ${catalogueColumns.join(', ')}. Give a file that has them with --catalogue.`,
    );
  }
  return { catalogue, texts };
}

/** Gives each published translation the corpus's transliteration of the tablet it cites, if that is beyond doubt. */
export async function recoverPairs(extracted: Input, options: RecoverOptions) {
  const { catalogue, texts } = await readCorpus(options);
  const { batches, columns } = await openWith(extracted, referenceColumns, translationColumns);
  const pairs: LabelledPair[] = [];
  const unresolved: Unresolved[] = [];
  let row = 0;
  for await (const batch of batches) {
    for (const record of batch) {
      row++;
      const [reference, translation] = columns.map((column) => cellText(record[column]));
      const tablets = catalogue.find(reference);
      const found = texts.get(tablets[0]) ?? [];
      const report = (problem: Unresolved['problem']) => unresolved.push({ row, reference, problem, tablets });
      if (tablets.length === 0) report('unmatched');
      else if (tablets.length > 1 || found.length > 1) report('ambiguous');
      else if (found.length === 0) report('no transliteration');
      else if (translation.trim() === '') report('no translation');
      else pairs.push(pairOf('human', found[0].id, found[0].text, translation));
    }
  }
  return { pairs, unresolved };
}
