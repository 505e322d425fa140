import { cellText, findColumn, type Input, openRows, type RowOptions, translationColumns } from '#corpus';
import { presets } from '#text';
import { Fingerprints } from '../fingerprints.js';
import { type CharacterCount, Characters, type UnusualCharacter } from './characters.js';
import { Distribution, type Summary } from './distribution.js';

/** How a model would read the file. */
export interface ModelReader {
  normalize(source: string): string;
  countSegments(source: string): number;
  isUnknown(character: string): boolean;
}

export interface SideReport {
  empty: number;
  /** Rows whose text an earlier row has. */
  duplicates: number;
  /** Rows with a gap, in any notation. */
  withGaps: number;
  /** Lengths in UTF-8 bytes, of the rows that have text. */
  bytes?: Summary;
  unusual: UnusualCharacter[];
  /** What the model's tokenizer cannot represent. */
  unknown?: CharacterCount[];
}

export interface Inspection {
  rows: number;
  /** Rows whose id an earlier row has. */
  repeatedIds: number;
  source: SideReport;
  translation?: SideReport;
  /** Rows whose source and translation an earlier row has. */
  duplicatePairs?: number;
  /** Of the translation's bytes to the source's. */
  ratio?: Summary;
  split?: { rows: number; segments: number };
}

// Most rows show that they have no gap without being normalised.
const mayHaveGap = /(?<![a-z])x|…|\. ?\.|gap>|break\)|broken/i;

class Side {
  private readonly counts = { empty: 0, duplicates: 0, withGaps: 0 };
  private readonly seen = new Fingerprints();
  private readonly lengths = new Distribution();
  private readonly characters = new Characters();

  constructor(private readonly writeGaps: (text: string) => string) {}

  /** Gives the text's length, which is 0 if it is blank. */
  add(text: string, id: string): number {
    this.characters.add(text, id);
    const trimmed = text.trim();
    if (trimmed === '') {
      this.counts.empty++;
      return 0;
    }
    if (!this.seen.isNew(trimmed)) this.counts.duplicates++;
    if (text.includes('<gap>') || (mayHaveGap.test(text) && this.writeGaps(text).includes('<gap>'))) {
      this.counts.withGaps++;
    }
    const bytes = Buffer.byteLength(trimmed);
    this.lengths.add(bytes);
    return bytes;
  }

  report(reader: ModelReader | undefined, read = this.characters): SideReport {
    const unknown = reader && read.all().filter(({ character }) => reader.isUnknown(character));
    return { ...this.counts, bytes: this.lengths.summary(), unusual: this.characters.unusual(), unknown };
  }
}

/** Describes a file of texts or pairs in one pass, holding a few numbers for each row. */
export async function inspect(input: Input, options: RowOptions = {}, reader?: ModelReader): Promise<Inspection> {
  const file = await openRows(input, { ...options, keepColumns: true, allowEmpty: true });
  const paired = findColumn(file.otherColumns, translationColumns);
  const [source, translation] = [new Side(presets.akkadian.normalize), new Side(presets.akkadian.tidy)];
  const [ids, pairs] = [new Fingerprints(), new Fingerprints()];
  const ratios = new Distribution();
  const normalised = new Characters();
  const split = { rows: 0, segments: 0 };
  let [rows, repeatedIds, duplicatePairs] = [0, 0, 0];
  for await (const batch of file.batches) {
    for (const { id, text, columns } of batch) {
      rows++;
      if (file.hasIds && !ids.isNew(id)) repeatedIds++;
      const sourceBytes = source.add(text, id);
      if (reader) {
        const segments = reader.countSegments(text);
        split.segments += segments;
        if (segments > 1) split.rows++;
        normalised.add(reader.normalize(text), id);
      }
      if (paired === undefined) continue;
      const target = cellText(columns?.[paired]);
      const targetBytes = translation.add(target, id);
      if (sourceBytes === 0 || targetBytes === 0) continue;
      if (!pairs.isNew(`${text.trim()}\0${target.trim()}`)) duplicatePairs++;
      ratios.add(Math.max(Math.round((100 * targetBytes) / sourceBytes), 1) / 100);
    }
  }
  return {
    rows,
    repeatedIds,
    source: source.report(reader, normalised),
    ...(paired !== undefined && { translation: translation.report(reader), duplicatePairs, ratio: ratios.summary() }),
    ...(reader && { split }),
  };
}
