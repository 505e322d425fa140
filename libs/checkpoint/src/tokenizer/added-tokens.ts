import { join } from 'node:path';
import { z } from 'zod';
import { readOptionalJson } from '../json-file.js';

/** They are matched by one regular expression, whose size is limited. */
const contentSchema = z.string().min(1).max(1000);

const flagsSchema = z.object({
  content: contentSchema,
  /** Left out when decoding. */
  special: z.boolean().default(false),
  /** Looked for in the normalised text, not the raw one. */
  normalized: z.boolean().default(true),
  /** Whether it takes the white space on that side with it. */
  lstrip: z.boolean().default(false),
  rstrip: z.boolean().default(false),
  single_word: z.boolean().default(false),
});

/** Ids are indices into arrays, so they are kept within what a vocabulary can be. */
const idSchema = z
  .int()
  .min(0)
  .max(2 ** 22);
export const addedTokenSchema = flagsSchema.extend({ id: idSchema });
export type AddedToken = z.output<typeof addedTokenSchema>;

const spelling = z.union([z.string(), z.object({ content: z.string() }).transform(({ content }) => content)]);
const settingsSchema = z.object({
  tokenizer_class: z.string().nullish(),
  added_tokens_decoder: z.record(z.string().regex(/^\d{1,7}$/), flagsSchema).optional(),
  additional_special_tokens: z.array(spelling).nullish(),
  source_lang: z.string().nullish(),
  target_lang: z.string().nullish(),
  separate_vocabs: z.literal(false, 'Karum needs one vocabulary for both sides').nullish(),
  language_codes: z.enum(['m2m100', 'wmt21']).nullish(),
  legacy_behaviour: z.boolean().nullish(),
  legacy: z.boolean().nullish(),
  add_prefix_space: z.boolean().nullish(),
});

/** What tokenizer_config.json says, with the added tokens from whichever file has them. */
export function readSettings(folder: string) {
  const saved = readOptionalJson(settingsSchema, join(folder, 'tokenizer_config.json')) ?? {};
  if (saved.added_tokens_decoder) {
    const added = Object.entries(saved.added_tokens_decoder).map(([id, flags]) => ({ ...flags, id: Number(id) }));
    return { ...saved, added };
  }
  const ids = readOptionalJson(z.record(contentSchema, idSchema), join(folder, 'added_tokens.json')) ?? {};
  const added = Object.entries(ids).map(([content, id]) => {
    const special = saved.additional_special_tokens?.includes(content) ?? false;
    return addedTokenSchema.parse({ id, content, special, normalized: !special });
  });
  return { ...saved, added };
}

export type Settings = ReturnType<typeof readSettings>;

export type IsControl = (piece: string) => boolean;

/** The markers of every family. Transformers reads them as tokens, so that a `</s>` in a source would end it early. */
export const isControl = (piece: string): boolean => /^(?:<pad>|<\/?s>|<unk>|▁?<extra_id_\d+>)$/.test(piece);

// Unicode's white space, as in Transformers. JavaScript's `trim` differs on U+0085 and U+FEFF.
const isSpace = (character: string) => /\p{White_Space}/u.test(character);

export const stripStart = (text: string): string => text.slice(text.search(/\P{White_Space}|$/u));

export function stripEnd(text: string): string {
  let end = text.length;
  while (end > 0 && isSpace(text[end - 1])) end--;
  return text.slice(0, end);
}

/** Cuts a text into the ids of added tokens and the text between them, longest token first. */
export function splitterFor(tokens: AddedToken[]): (text: string) => (string | number)[] {
  tokens = tokens.filter(({ content }) => content !== '');
  if (tokens.length === 0) return (text) => [text];
  const byContent = new Map(tokens.map((token) => [token.content, token]));
  const choices = tokens.toSorted((a, b) => b.content.length - a.content.length).map(patternOf);
  const pattern = new RegExp(`(${choices.join('|')})`, 'u');
  return (text) => {
    // Text and tokens alternate.
    const parts = text.split(pattern);
    return parts.map((part, i) => {
      if (i % 2 === 1) return byContent.get(part)!.id;
      const rest = byContent.get(parts[i - 1])?.rstrip ? stripStart(part) : part;
      return byContent.get(parts[i + 1])?.lstrip ? stripEnd(rest) : rest;
    });
  };
}

function patternOf({ content, single_word }: AddedToken): string {
  const literal = RegExp.escape(content);
  const word = '[\\p{L}\\p{M}\\p{Nd}_]';
  return single_word ? `(?<!${word})${literal}(?!${word})` : literal;
}
