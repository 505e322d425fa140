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
  tidy(this: void, translation: string): string;
  /** Cuts a raw row into segments of at most `maxBytes` that concatenate to it. A row that fits stays whole. */
  split(this: void, text: string, maxBytes: number): string[];
  /** A row's translation from those of its segments. */
  join(this: void, translations: readonly string[]): string;
  /** The translation of a normalised segment that needs no model, such as an empty one or a lone gap. */
  verbatim(this: void, segment: string): string | undefined;
}

export const presetNames = ['plain', 'akkadian', 'akkadian-starter', 'chinese', 'nahuatl'] as const;
export type PresetName = (typeof presetNames)[number];

const plain: Preset = {
  tokenize: '13a',
  segmentBytes: 512,
  normalize: (text) => text.trim(),
  tidy: (text) => text.trim(),
  split: (text, maxBytes) => (Buffer.byteLength(text) <= maxBytes ? [text] : text.split(/(?<=(?:\S+ ){1})/)),
  join: (translations) => translations.filter(Boolean).join(' '),
  verbatim: (segment) => (segment === '' ? '' : undefined),
};
const akkadian: Preset = { ...plain, prefix: 'translate Akkadian to English: ' };

export const presets: Record<PresetName, Preset> = {
  plain,
  akkadian,
  'akkadian-starter': akkadian,
  chinese: { ...plain, tokenize: 'zh' },
  nahuatl: plain,
};
