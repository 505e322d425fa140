import { isGap } from './akkadian/gaps.js';
import { normalizeAkkadian, normalizeStarter, tidyTranslation } from './akkadian/notation.js';
import { splitTablet } from './akkadian/tablets.js';
import { writeSep } from './nahuatl.js';
import { splitSentences } from './split/sentences.js';

/** How the text of one language pair is prepared for a model, and its translations for a reader. */
export interface Preset {
  /** The prompt, when the preset implies one. */
  prefix?: string;
  /** The BLEU tokenizer for selecting and scoring. */
  tokenize: '13a' | 'zh' | 'char';
  /** The default size of a segment, in UTF-8 bytes. */
  segmentBytes: number;
  /** A source in the notation that the model was trained on. */
  normalize(this: void, source: string): string;
  /**
   * A translation as a reader should get it. This may collapse a loop, so ask `isLooping` first; with the `source`,
   * a repeat that it also has is kept.
   */
  tidy(this: void, translation: string, source?: string): string;
  /** Cuts a raw row into segments of at most `maxBytes` that concatenate to it. A row that fits stays whole. */
  split(this: void, text: string, maxBytes: number): string[];
  /** A row's translation from those of its segments. */
  join(this: void, translations: readonly string[]): string;
  /** The translation of a normalised segment that needs no model, such as an empty one or a lone gap. */
  verbatim(this: void, segment: string): string | undefined;
}

export const presetNames = ['plain', 'akkadian', 'akkadian-starter', 'chinese', 'nahuatl'] as const;
export type PresetName = (typeof presetNames)[number];

// Chinese and Japanese put no space between sentences.
const unspaced = /[\u3001-\u30FF\u3400-\u9FFF\uFF01-\uFF65][”’]?$/;

function joinSentences(translations: readonly string[]): string {
  const parts = translations.filter(Boolean);
  return parts.map((part, i) => (i === 0 || unspaced.test(parts[i - 1]) ? part : ` ${part}`)).join('');
}

const plain: Preset = {
  tokenize: '13a',
  segmentBytes: 400,
  normalize: (text) => text.trim(),
  tidy: (text) => text.trim(),
  split: splitSentences,
  join: joinSentences,
  verbatim: (segment) => (segment === '' ? '' : undefined),
};

const akkadian: Preset = {
  prefix: 'translate Akkadian to English: ',
  tokenize: '13a',
  segmentBytes: 256,
  normalize: normalizeAkkadian,
  tidy: tidyTranslation,
  split: splitTablet,
  join: (translations) => joinSentences(translations).replace(/<gap>(?: <gap>(?!-))+/g, '<gap>'),
  verbatim: (segment) => (isGap(segment) ? '<gap>' : plain.verbatim(segment)),
};

export const presets: Record<PresetName, Preset> = {
  plain,
  akkadian,
  'akkadian-starter': { ...akkadian, normalize: normalizeStarter },
  chinese: { ...plain, tokenize: 'zh' },
  nahuatl: { ...plain, tidy: writeSep },
};
