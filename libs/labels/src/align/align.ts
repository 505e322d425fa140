// Cuts long pairs into sentence pairs. Lengths and words find the likely ways, and a model's probabilities choose among them.
import type { RateRequest, Ratings } from '#schemas';
import { type PresetName, presets, proseBoundaries } from '#text';
import { type Edge, type Lengths, pathTo, rescore, rivalsIn, searchRow } from './lattice.js';
import { Lexicon, type Row } from './lexicon.js';
import { sideOf, textBetween } from './side.js';

export const misfits = {
  untranslated: 'source with no translation',
  sourceless: 'translation with no source',
  mismatch: 'the sides do not match',
  tooLong: 'too long',
} as const;

interface Pair {
  source: string;
  translation: string;
}

/** A part of a row. Every word of the row is in exactly one, in order. One with a `misfit` is no pair to train on. */
export type AlignedPart = Pair & { misfit?: keyof typeof misfits };

export interface Aligner {
  presetName: PresetName;
  segmentBytes: number;
  rate(this: void, pairs: RateRequest['pairs']): Promise<Ratings[]>;
  /** Called as rows are finished. */
  onRows?: (count: number) => void;
}

const lexiconRounds = 4;
/** More rows give a better lexicon, and take more memory. */
const rowsWithOneLexicon = 4000;
const rowsRatedTogether = 64;
/** The time for a row grows with the product of its sides' words. */
const mostRowBytes = 20_000;
/** In place of the log-probability of a pair that the model cannot take. */
const unrated = -1e4;

const pairOf = ({ source, target }: Row, { from, to }: Edge): Pair => ({
  source: textBetween(source, from.source, to.source),
  translation: textBetween(target, from.target, to.target),
});

function learnLexicon(rows: Row[], lengths: Lengths): Lexicon {
  const lexicon = new Lexicon(rows);
  for (let round = 0; round < lexiconRounds; round++) {
    for (const [index, row] of rows.entries()) {
      const odds = lexicon.oddsIn(index);
      const pairs = pathTo(searchRow(row, odds, lengths, 0).last).map(({ from, to }) => ({
        source: [row.source.cuts[from.source].words, row.source.cuts[to.source].words] as [number, number],
        target: [row.target.cuts[from.target].words, row.target.cuts[to.target].words] as [number, number],
      }));
      lexicon.count(index, odds, pairs);
    }
    lexicon.endRound();
  }
  return lexicon;
}

/** Each source is encoded once, however many targets it has. */
async function logProbsOf(pairs: Pair[], rate: Aligner['rate']): Promise<number[]> {
  const targets = new Map<string, string[]>();
  const places = pairs.map(({ source, translation }) => targets.getOrInsert(source, []).push(translation) - 1);
  const answers = await rate([...targets].map(([source, own]) => ({ source, targets: own })));
  const bySource = new Map([...targets.keys()].map((source, i) => [source, answers[i]]));
  return pairs.map(({ source }, i) => {
    const answer = bySource.get(source)!;
    return 'error' in answer ? unrated : answer[places[i]].logProb;
  });
}

/** A row's pairs, with what lies before and after them. */
function partsOf(row: Row, path: Edge[], fits: (edge: Edge) => AlignedPart['misfit']): AlignedPart[] {
  const { source, target } = row;
  if (path.length === 0) return [{ source: source.text, translation: target.text, misfit: 'mismatch' }];
  const [first, last] = [path[0].from, path.at(-1)!.to];
  const leftOut = (text: string, translation: string): AlignedPart[] =>
    text || translation ? [{ source: text, translation, misfit: text ? 'untranslated' : 'sourceless' }] : [];
  return [
    ...leftOut(textBetween(source, 0, first.source), textBetween(target, 0, first.target)),
    ...path.map((edge) => ({ ...pairOf(row, edge), misfit: fits(edge) })),
    ...leftOut(
      textBetween(source, last.source, source.cuts.length - 1),
      textBetween(target, last.target, target.cuts.length - 1),
    ),
  ];
}

async function choose(rows: Row[], searches: ReturnType<typeof searchRow>[], { rate }: Aligner) {
  const rivals = searches.map(({ last, edges }) => (last ? rivalsIn(edges, last) : []));
  const values = await logProbsOf(
    rivals.flatMap((edges, i) => edges.map((edge) => pairOf(rows[i], edge))),
    rate,
  );
  const logProbs = new Map(rivals.flat().map((edge, i) => [edge, values[i]]));
  const paths = searches.map(({ last }, i) => (last ? rescore(rivals[i], last, (edge) => logProbs.get(edge)!) : []));

  // A pair fits if its translation is likelier given its own source than given another.
  const pairs = paths.flatMap((path, i) => path.map((edge) => pairOf(rows[i], edge)));
  const otherOf = (i: number) => pairs[(i + (pairs.length >> 1)) % pairs.length].source;
  const crossed = await logProbsOf(
    pairs.map(({ translation }, i) => ({ source: otherOf(i), translation })),
    rate,
  );
  const gains = new Map(
    paths.flat().map((edge, i) => [edge, otherOf(i) === pairs[i].source ? Infinity : logProbs.get(edge)! - crossed[i]]),
  );
  const misfitOf = (edge: Edge) =>
    logProbs.get(edge) === unrated ? 'tooLong' : gains.get(edge)! + edge.evidence < 0 ? 'mismatch' : undefined;
  return paths.map((path, i) => partsOf(rows[i], path, misfitOf));
}

async function alignTogether(pairs: Pair[], aligner: Aligner): Promise<AlignedPart[][]> {
  const rows = pairs.map(({ source, translation }) => ({
    source: sideOf(source, presets[aligner.presetName].boundaries(source)),
    target: sideOf(translation, proseBoundaries(translation)),
  }));
  const ratios = rows
    .map(({ source, target }) => target.cuts.at(-1)!.bytes / source.cuts.at(-1)!.bytes)
    .sort((a, b) => a - b);
  const lengths = { ratio: ratios[ratios.length >> 1], segmentBytes: aligner.segmentBytes };
  const lexicon = learnLexicon(rows, lengths);
  const parts: AlignedPart[][] = [];
  for (let first = 0; first < rows.length; first += rowsRatedTogether) {
    const some = rows.slice(first, first + rowsRatedTogether);
    const searches = some.map((row, i) => searchRow(row, lexicon.oddsIn(first + i), lengths));
    parts.push(...(await choose(some, searches, aligner)));
    aligner.onRows?.(some.length);
  }
  return parts;
}

function misfitOfRow({ source, translation }: Pair): AlignedPart['misfit'] {
  if (!source || !translation) return source ? 'untranslated' : 'sourceless';
  return Math.max(Buffer.byteLength(source), Buffer.byteLength(translation)) > mostRowBytes ? 'tooLong' : undefined;
}

/** The parts of each of some pairs, which are in the preset's notation already. */
export async function alignPairs(pairs: Pair[], aligner: Aligner): Promise<AlignedPart[][]> {
  const usable = pairs.filter((pair) => !misfitOfRow(pair));
  aligner.onRows?.(pairs.length - usable.length);
  const size = Math.ceil(usable.length / Math.ceil(usable.length / rowsWithOneLexicon));
  const aligned: AlignedPart[][] = [];
  for (let first = 0; first < usable.length; first += size)
    aligned.push(...(await alignTogether(usable.slice(first, first + size), aligner)));
  let next = 0;
  return pairs.map(({ source, translation }) => {
    const misfit = misfitOfRow({ source, translation });
    return misfit ? [{ source, translation, misfit }] : aligned[next++];
  });
}
