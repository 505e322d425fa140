import { z } from 'zod';
import { readJson } from '../json-file.js';
import { addedTokenSchema, stripEnd, stripStart } from './added-tokens.js';
import { characterMap } from './character-map.js';
import type { SubwordSpec } from './subwords.js';
import type { Vocabulary } from './unigram.js';

const unsupported = { error: "is not that of a T5 tokenizer. Use the base model's tokenizer files" };

const normalizerSchema = z.discriminatedUnion(
  'type',
  [
    z.object({ type: z.literal('Precompiled'), precompiled_charsmap: z.string().nullable() }),
    z.object({ type: z.literal('Strip'), strip_left: z.boolean(), strip_right: z.boolean() }),
    z.object({
      type: z.literal('Replace'),
      pattern: z.union([z.object({ Regex: z.string() }), z.object({ String: z.string() })]),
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

const fileSchema = z.object({
  added_tokens: z.array(addedTokenSchema).default([]),
  normalizer: stepsOf('normalizers').pipe(z.array(normalizerSchema)),
  pre_tokenizer: stepsOf('pretokenizers').pipe(
    z.union(
      [z.tuple([metaspaceSchema]), z.tuple([z.object({ type: z.literal('WhitespaceSplit') }), metaspaceSchema])],
      unsupported,
    ),
  ),
  model: z.object({
    // Not checked piece by piece, which would cost more than the rest of loading.
    vocab: z.custom<Vocabulary>(Array.isArray, unsupported),
    unk_id: z.int(unsupported),
    byte_fallback: z.boolean().default(false),
  }),
});

/** Reads the file of Hugging Face's tokenizers library, in the forms that Transformers writes for T5. */
export function readTokenizerJson(path: string): SubwordSpec {
  const { added_tokens, normalizer, pre_tokenizer, model } = readJson(fileSchema, path);
  const metaspace = pre_tokenizer.length === 1 ? pre_tokenizer[0] : pre_tokenizer[1];
  return {
    vocabulary: model.vocab,
    unknownToken: model.unk_id,
    byteFallback: model.byte_fallback,
    added: added_tokens,
    normalize: normalizerOf(normalizer),
    splitAtWhiteSpace: pre_tokenizer.length === 2,
    splitAtMarks: metaspace.split,
    leadingMark: metaspace.add_prefix_space ? metaspace.prepend_scheme : 'never',
  };
}

export function normalizerOf(steps: Normalizer[]): (text: string) => string {
  const functions = steps.map(stepOf);
  return (text) => functions.reduce((result, step) => step(result), text);
}

function stepOf(step: Normalizer): (text: string) => string {
  if (step.type === 'Precompiled') return characterMap(Buffer.from(step.precompiled_charsmap ?? '', 'base64'));
  if (step.type === 'Replace') {
    const pattern = 'Regex' in step.pattern ? new RegExp(step.pattern.Regex, 'gu') : step.pattern.String;
    return (text) => text.replaceAll(pattern, () => step.content);
  }
  return (text) => {
    const rest = step.strip_left ? stripStart(text) : text;
    return step.strip_right ? stripEnd(rest) : rest;
  };
}
