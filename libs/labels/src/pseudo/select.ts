import { cellText, findColumn } from '#corpus';
import { parseInput } from '#errors';
import { type Preset, type PresetName, presets } from '#text';
import { Fingerprints } from '../fingerprints.js';
import { HeldOut } from '../overlap/held-out.js';
import { lettersOf } from '../overlap/letters.js';
import type { LabelledPair } from '../records.js';
import { tabletColumns, tabletKey, type TabletText } from '../tablets.js';
import { type Counts, faultOf, type Filters, type FiltersInput, filtersSchema, noCounts } from './filters.js';
import type { Reason } from './filters.js';
import type { Run } from './run.js';

export interface SelectPairsOptions extends FiltersInput {
  /** The notation of the sources written. Default: the run's. */
  preset?: PresetName;
  /** Texts that people have translated. */
  human?: readonly TabletText[];
  /** Texts of test and validation sets. */
  exclude?: readonly TabletText[];
}

export interface PairSelection {
  counts: Counts;
  /** How many of the pairs kept are corrections, which no threshold removes. */
  corrected: number;
  /** Of the model's pairs that pass every filter but `minConfidence` and `keep`, ascending. */
  confidences: Float64Array;
  /** Reads the run again and gives the pairs kept, in order. */
  pairs(this: void): AsyncGenerator<LabelledPair[]>;
}

// A segment's rank is its confidence, or one of these.
const removed = -1;
const correction = 2;

/** Ids that only count the rows from 0 are those of a file that had none, and must not match another file's. */
async function* tabletsOf({ rows, provenance }: Run) {
  let position = 0;
  let isNumbered = true;
  for await (const batch of rows()) {
    const column = findColumn(Object.keys(batch[0]?.columns ?? {}), tabletColumns);
    yield batch.map((row) => {
      isNumbered &&= row.id === String(position);
      const named = (column && cellText(row.columns?.[column]).trim()) || (!isNumbered && row.id.trim());
      position++;
      return { row, tablet: named || `${provenance.job}:${position - 1}` };
    });
  }
}

/** Gives, for each segment of a tablet, the reason to remove it that lies in other sets. */
function comparer({ human = [], exclude = [] }: SelectPairsOptions) {
  if (human.length + exclude.length === 0) return () => [];
  const heldOut = new HeldOut(exclude);
  const tablets = new Set(human.map(({ tablet }) => tabletKey(tablet)));
  const sources = new Set(human.map(({ source }) => lettersOf(source)).filter(Boolean));
  return (tablet: string, texts: string[]): (Reason | undefined)[] => {
    if (heldOut.hasTablet(tablet)) return texts.map(() => 'excludedTablet');
    const parts = texts.map(lettersOf);
    const isTranslated = tablets.has(tabletKey(tablet)) || sources.has(parts.join(''));
    return heldOut.overlapping(parts).map((overlaps, i) => {
      if (overlaps) return 'excludedText';
      return isTranslated || sources.has(parts[i]) ? 'translated' : undefined;
    });
  };
}

/** Ranks every segment. Of those with the same source only the highest keeps its rank, and the first among equals. */
async function rank(run: Run, options: SelectPairsOptions, filters: Filters, preset: Preset) {
  const compare = comparer(options);
  const best = new Fingerprints();
  const counts = noCounts();
  const ranks: number[] = [];
  for await (const batch of tabletsOf(run)) {
    for (const { row, tablet } of batch) {
      const sources = row.segments.map(({ source }) => preset.normalize(source));
      const clashes = compare(tablet, sources);
      for (const [i, segment] of row.segments.entries()) {
        const clash = segment.corrected && clashes[i] === 'translated' ? undefined : clashes[i];
        const reason = clash ?? faultOf(segment, sources[i], preset, filters);
        const own = segment.corrected ? correction : segment.confidence;
        const index = ranks.push(reason ? removed : own) - 1;
        if (reason) {
          counts.removed[reason]++;
          continue;
        }
        const rival = best.claim(sources[i], index, (held) => ranks[held] < own);
        if (rival === undefined) continue;
        ranks[ranks[rival] < own ? rival : index] = removed;
        counts.removed.duplicate++;
      }
    }
  }
  counts.read = ranks.length;
  return { ranks, counts };
}

/** Removes all but the `count` most confident of the model's pairs. Among equals the first stay. */
function keepBest(ranks: number[], confidences: Float64Array, count: number): void {
  const first = confidences.length - count;
  const least = confidences[first] ?? correction;
  let equals = confidences.lastIndexOf(least) + 1 - first;
  for (const [i, value] of ranks.entries()) {
    if (value !== correction && (value < least || (value === least && equals-- <= 0))) ranks[i] = removed;
  }
}

/** Chooses the segments of a run that are fit to train on. It holds two numbers for each, and no text. */
export async function selectPairs(run: Run, options: SelectPairsOptions = {}): Promise<PairSelection> {
  const filters = parseInput(filtersSchema, options, 'filters');
  const preset = presets[options.preset ?? run.preset ?? 'plain'];
  const { ranks, counts } = await rank(run, options, filters, preset);
  const passed = ranks.filter((value) => value !== removed);
  const confidences = Float64Array.from(passed.filter((value) => value !== correction)).sort();
  const corrected = passed.length - confidences.length;
  const confident = confidences.filter((value) => value >= filters.minConfidence).length;
  const count = Math.round(confident * filters.keep);
  keepBest(ranks, confidences, count);
  counts.removed.confidence = confidences.length - confident;
  counts.removed.share = confident - count;
  counts.kept = count + corrected;

  async function* pairs() {
    let index = 0;
    for await (const batch of tabletsOf(run)) {
      const kept: LabelledPair[] = [];
      for (const { row, tablet } of batch) {
        for (const { source, translation, confidence, corrected } of row.segments) {
          if ((ranks[index++] ?? removed) === removed) continue;
          kept.push({
            tablet,
            source: preset.normalize(source),
            translation,
            origin: corrected ? 'human' : 'model',
            confidence: corrected ? 1 : confidence,
            ...(row.provenance ?? run.provenance),
          });
        }
      }
      yield kept;
    }
  }
  return { counts, corrected, confidences, pairs };
}
