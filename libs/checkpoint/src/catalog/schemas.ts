import { z } from 'zod';

export const precisions = ['int8', 'float32', 'bfloat16', 'float16'] as const;
export type Precision = (typeof precisions)[number];

/** What `NAME.json` says of a model. */
export const manifestSchema = z.strictObject({
  /** A Hugging Face id, a folder or an `s3://` prefix. */
  id: z.string().min(1),
  /** A branch, tag or commit of a Hugging Face id. */
  revision: z.string().min(1).optional(),
  prefix: z.string().optional(),
  preset: z.string().min(1).optional(),
  /** Language codes, the model's own or ordinary ones. */
  from: z.string().min(1).optional(),
  to: z.string().min(1).optional(),
  /** The terms of the weights, as an SPDX identifier. */
  licence: z.string().min(1).optional(),
  /** Its size, for the list of models while its config.json is not on the machine. */
  parameters: z.int().positive().optional(),
  /** A LoRA adapter, named as `id` is. */
  adapter: z.string().min(1).optional(),
  segmentBytes: z.int().min(1).optional(),
});

export type Manifest = z.output<typeof manifestSchema>;

const digest = z.string().regex(/^[0-9a-f]{40,64}$/);

/** A model with its content fixed: what a job stores, and all that a worker needs to fetch the same weights. */
export const pinnedModelSchema = z.strictObject({
  /** The manifest's name, or the id or folder as the user gave it. */
  name: z.string().min(1),
  /** A Hugging Face id, an absolute folder or an `s3://` prefix. */
  id: z.string().min(1),
  /** The commit of a Hugging Face id. */
  revision: z.string().optional(),
  /** Changes whenever the weights, the configuration or the tokenizer do. Safe as a file name. */
  digest,
  adapter: z.strictObject({ id: z.string().min(1), digest }).optional(),
  parameters: z.int().positive(),
  /** The longest source that the model is given, with its prompt. */
  maxSourceBytes: z.int().positive(),
});

export type PinnedModel = z.output<typeof pinnedModelSchema>;
