import { isGap } from './akkadian/gaps.js';
import { cutLoop, normalizeAkkadian, normalizeStarter, tidyTranslation } from './akkadian/notation.js';
import { splitTablet, tabletBoundaries } from './akkadian/tablets.js';
import type { Boundary } from './cut.js';
import { isShort } from './flags/length.js';
import { unmatchedNumbers } from './flags/numbers.js';
import { unmatchedQuantities } from './flags/quantities.js';
import { writeSep } from './nahuatl.js';
import { proseBoundaries } from './prose/boundaries.js';
import { joinInLayout, joinWithSpaces, type TranslatedSegment } from './prose/join.js';
import { trimBlanks, wrap } from './prose/lines.js';
import { type AskTokenizer, type ModelInput, prepareNotation, prepareProse } from './prose/prepare.js';
import { hasWords } from './prose/spans.js';
import { splitLongRow, splitProse } from './prose/split.js';

/** How the text of one language pair is prepared for a model, and its translations for a reader. */
export interface Preset {
  /** The prompt, when the preset implies one. */
  prefix?: string;
  /** The BLEU tokenizer for selecting and scoring. */
  tokenize: '13a' | 'zh' | 'char';
  /** The default size of a segment, in UTF-8 bytes. */
  segmentBytes: number;
  /** Cuts a row into segments of at most `maxBytes`, in order. Only layout lies between them. */
  split(this: void, row: string, maxBytes: number): string[];
  /** Every place where a sentence of a source may end, with the log-odds that it does. */
  boundaries(this: void, source: string): Boundary[];
  /** A source in the notation that the model was trained on. */
  normalize(this: void, source: string): string;
  /** The translation of a normalised segment that needs no model, such as an empty one or a lone gap. */
  verbatim(this: void, segment: string): string | undefined;
  /** Fits normalised segments to one model's tokenizer. Without it the model reads and writes as in Transformers. */
  prepare?(this: void, segments: string[], ask: AskTokenizer): Promise<ModelInput[]>;
  /** A translation, whether a person's or a model's, as a reader should get it. */
  tidy(this: void, translation: string): string;
  /** Shortens a model's tidied translation if it loops. */
  cutLoop?(this: void, translation: string, source: string): string;
  /** The quantities that only one of a normalised source and its translation has. */
  unmatched(this: void, source: string, translation: string): number[];
  /** Below this share of its source's letters, a translation has probably left something out. */
  leastShare: number;
  /** A row's translation from those of its segments. `language` is the target's tag, if it is known. */
  join(this: void, segments: readonly TranslatedSegment[], row: string, language?: string): string;
}

export const presetNames = ['plain', 'raw', 'akkadian', 'akkadian-starter', 'chinese', 'nahuatl'] as const;
export type PresetName = (typeof presetNames)[number];

const raw: Preset = {
  tokenize: '13a',
  segmentBytes: 400,
  split: splitLongRow,
  boundaries: proseBoundaries,
  normalize: (text) => text.trim(),
  verbatim: (segment) => (segment === '' ? '' : undefined),
  tidy: (text) => text.trim(),
  unmatched: unmatchedNumbers,
  leastShare: 0.6,
  join: joinWithSpaces,
};

const plain: Preset = {
  ...raw,
  split: splitProse,
  normalize: (text) => trimBlanks(text).replace(wrap, ' '),
  verbatim: (segment) => (hasWords(segment) ? undefined : segment),
  prepare: prepareProse,
  join: joinInLayout,
};

const akkadian: Preset = {
  prefix: 'translate Akkadian to English: ',
  tokenize: '13a',
  segmentBytes: 256,
  split: splitTablet,
  boundaries: tabletBoundaries,
  normalize: normalizeAkkadian,
  verbatim: (segment) => (isGap(segment) ? '<gap>' : raw.verbatim(segment)),
  prepare: prepareNotation,
  tidy: tidyTranslation,
  cutLoop,
  unmatched: unmatchedQuantities,
  leastShare: 0.65,
  join: (segments) => joinWithSpaces(segments).replace(/<gap>(?: <gap>(?!-))+/g, '<gap>'),
};

export const presets: Record<PresetName, Preset> = {
  plain,
  raw,
  akkadian,
  'akkadian-starter': { ...akkadian, normalize: normalizeStarter },
  chinese: { ...plain, tokenize: 'zh' },
  nahuatl: { ...plain, tidy: writeSep },
};

/** What a comparison of a translation with its normalised source finds wrong. */
export function faithfulnessFlags(
  { unmatched, leastShare }: Preset,
  source: string,
  translation: string,
): ('numbers' | 'short')[] {
  return [
    ...(unmatched(source, translation).length > 0 ? (['numbers'] as const) : []),
    ...(isShort(source, translation, leastShare) ? (['short'] as const) : []),
  ];
}
