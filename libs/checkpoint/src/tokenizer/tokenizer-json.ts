import { z } from 'zod';
import { readJson } from '../json-file.js';
import { addedTokenSchema, type IsControl, stripEnd, stripStart } from './added-tokens.js';
import { characterMap } from './character-map.js';
import { cutByMerges, ranksOf } from './bpe.js';
import { idsOf, piecesOf, type Subwords } from './subwords.js';
import { Unigram, type Vocabulary } from './unigram.js';
import { withByteCharacters, withByteFallback, withMarks } from './words.js';

const unsupported = { error: "is not of a kind that Karum reads. Use the base model's tokenizer files" };

function isPattern(source: string): boolean {
  try {
    // A pattern is compiled at its first use, and only then is one that is too large refused.
    new RegExp(source, 'gu').test('\u0100');
    return true;
  } catch {
    return false;
  }
}

const normalizerSchema = z.discriminatedUnion(
  'type',
  [
    z.object({ type: z.literal('Precompiled'), precompiled_charsmap: z.string().nullable() }),
    z.object({ type: z.literal('Strip'), strip_left: z.boolean(), strip_right: z.boolean() }),
    z.object({
      type: z.literal('Replace'),
      pattern: z.union([
        z.object({ Regex: z.string().refine(isPattern, unsupported) }),
        z.object({ String: z.string() }),
      ]),
      content: z.string(),
    }),
  ],
  unsupported,
);
export type Normalizer = z.output<typeof normalizerSchema>;

const metaspaceSchema = z.object({
  type: z.literal('Metaspace'),
  replacement: z.literal('▁'),
  add_prefix_space: z.boolean().default(true),
  prepend_scheme: z.enum(['always', 'first', 'never']).default('always'),
  split: z.boolean().default(true),
});

/** A stage is null, one step, or a `Sequence` with its steps under `key`. */
const stepsOf = (key: string) =>
  z
    .looseObject({})
    .nullish()
    .transform((stage): unknown => (stage ? (stage[key] ?? [stage]) : []));

// Vocabularies are checked by hand, since a schema for each piece would cost more than the rest of loading.
const listOf = <T>(isEntry: (entry: unknown) => boolean) =>
  z.custom<T>((list) => Array.isArray(list) && list.every(isEntry), unsupported);
const isPair = (entry: unknown, second: string) =>
  Array.isArray(entry) && typeof entry[0] === 'string' && typeof entry[1] === second;
const isId = (id: unknown) => typeof id === 'number' && id === (id & (2 ** 22 - 1));

/** Each piece's id. */
export const vocabSchema = z.custom<Record<string, number>>(
  (ids) => typeof ids === 'object' && ids !== null && Object.values(ids).every(isId),
  unsupported,
);

const byteFallback = { byte_fallback: z.boolean().default(false) };
const fileSchema = z.object({
  added_tokens: z.array(addedTokenSchema).default([]),
  normalizer: stepsOf('normalizers').pipe(z.array(normalizerSchema)),
  pre_tokenizer: stepsOf('pretokenizers').pipe(
    z.union(
      [
        z.tuple([metaspaceSchema]),
        z.tuple([z.object({ type: z.literal('WhitespaceSplit') }), metaspaceSchema]),
        z.tuple([
          z.object({
            type: z.literal('ByteLevel'),
            add_prefix_space: z.boolean(),
            use_regex: z.literal(true).optional(),
          }),
        ]),
      ],
      unsupported,
    ),
  ),
  model: z.union(
    [
      z.object({ vocab: listOf<Vocabulary>((entry) => isPair(entry, 'number')), ...byteFallback }),
      z.object({
        vocab: vocabSchema,
        merges: listOf<(string | string[])[]>((entry) => typeof entry === 'string' || isPair(entry, 'string')),
        continuing_subword_prefix: z.literal('').nullish(),
        end_of_word_suffix: z.literal('').nullish(),
        ignore_merges: z.literal(false).optional(),
        ...byteFallback,
      }),
    ],
    unsupported,
  ),
});

/** Reads the file of Hugging Face's tokenizers library, in the forms that Transformers writes for Karum's families. */
export function readTokenizerJson(path: string, isControl: IsControl): Subwords {
  const { added_tokens: added, normalizer, pre_tokenizer: steps, model } = readJson(fileSchema, path);
  const pieces = 'merges' in model ? piecesOf(model.vocab) : model.vocab.map(([piece]) => piece);
  let cutWord: (word: string) => (number | string)[];
  if ('merges' in model) {
    const rankOf = ranksOf(model.merges.map((merge) => (typeof merge === 'string' ? merge : merge.join(' '))));
    const ids = idsOf(pieces, isControl);
    cutWord = (word) => cutByMerges(word, rankOf, ids);
  } else {
    const unigram = new Unigram(model.vocab, isControl);
    cutWord = (word) => unigram.cut(word);
  }
  const common = { pieces, added, normalize: normalizerOf(normalizer) };
  const last = steps.length === 1 ? steps[0] : steps[1];
  if (last.type === 'ByteLevel') return { ...common, ...withByteCharacters(cutWord, last.add_prefix_space) };
  const leadingMark = last.add_prefix_space ? last.prepend_scheme : 'never';
  const marked = withMarks(cutWord, { splitAtWhiteSpace: steps.length === 2, splitAtMarks: last.split, leadingMark });
  return { ...common, ...(model.byte_fallback ? withByteFallback(marked, idsOf(pieces, isControl)) : marked) };
}

export function normalizerOf(steps: Normalizer[]): (text: string) => string {
  const functions = steps.map(stepOf);
  return (text) => functions.reduce((result, step) => step(result), text);
}

function stepOf(step: Normalizer): (text: string) => string {
  if (step.type === 'Precompiled')
    return characterMap(Buffer.from(step.precompiled_charsmap ?? '', 'base64'), 'grapheme');
  if (step.type === 'Replace') {
    const pattern = 'Regex' in step.pattern ? new RegExp(step.pattern.Regex, 'gu') : step.pattern.String;
    return (text) => text.replaceAll(pattern, () => step.content);
  }
  return (text) => {
    const rest = step.strip_left ? stripStart(text) : text;
    return step.strip_right ? stripEnd(rest) : rest;
  };
}
