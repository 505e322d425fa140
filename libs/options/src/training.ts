import type { Options } from './option.js';
import { languageOptions } from './tables.js';

/** How one stage trains. A plan may give each for all its stages, or for one. */
export const stageOptions = {
  epochs: { type: 'number', min: 0.01, help: 'passes over the pairs (default: 6, or 80 for a new model)' },
  steps: { type: 'integer', min: 1, help: 'optimiser steps, in place of --epochs' },
  batchTokens: {
    type: 'integer',
    min: 1,
    help: "the tokens of a step's sources and targets (default: 4096, or 2048 for a new model)",
  },
  batchSize: { type: 'integer', min: 1, value: 'pairs', help: 'the pairs of a step, in place of --batch-tokens' },
  optimiser: {
    type: 'text',
    choices: ['adamw', 'muon'],
    help: 'adamw or muon (default: muon for a new tiny model, else adamw)',
  },
  learningRate: { type: 'number', max: 1, help: "the highest learning rate (default: by the model's width)" },
  warmup: { type: 'integer', value: 'steps', help: 'steps over which the rate rises (default: a twentieth)' },
  schedule: {
    type: 'text',
    choices: ['inverse-sqrt', 'linear', 'cosine', 'constant'],
    help: 'how the rate then falls: inverse-sqrt, linear, cosine or constant (default: linear)',
  },
  labelSmoothing: { type: 'number', max: 0.9, help: 'the share spread over all tokens (default: 0.1)' },
  dropout: {
    type: 'number',
    max: 0.9,
    help: 'the share of activations dropped (default: 0.1, or 0.05 for a new tiny model)',
  },
  subwordDropout: {
    type: 'number',
    value: 'x',
    max: 0.5,
    help: 'the share of tokens that are cut into smaller ones, anew in each epoch (default: 0.1 for a new model, else 0)',
  },
  weightDecay: { type: 'number', max: 1, help: 'decoupled weight decay (default: 0.01, or 0.1 with muon)' },
  clip: { type: 'number', help: 'the largest norm of a gradient, or 0 for any (default: 1)' },
  lora: { type: 'on', help: 'train a LoRA adapter and leave the weights as they are' },
  loraRank: { type: 'integer', min: 1, max: 512, help: "the adapter's rank (default: 16)" },
  loraModules: { type: 'text', value: 'names', help: 'what it adapts, of q, k, v, o, in, linear, out (default: q,v)' },
} as const satisfies Options;

/** How a file of pairs is read. A plan may give each for all its files, or for one. */
export const pairOptions = {
  textColumn: { type: 'column', help: 'the column of sources' },
  targetColumn: { type: 'column', help: 'the column of translations' },
  ...languageOptions,
  preset: { type: 'preset', help: "as for translate (default: the model's)" },
  prefix: { type: 'prompt', value: 'text', help: "the prompt that goes before each source (default: the model's)" },
} as const satisfies Options;

/** What holds for a whole run. */
export const runOptions = {
  model: {
    type: 'text',
    value: 'model',
    help: "the model to go on from: a manifest's name, a Hugging Face id or a folder",
  },
  new: { type: 'text', value: 'size', help: 'train a new model: tiny, small, base, or a config.json' },
  vocabulary: {
    type: 'text',
    value: 'bytes|n',
    help: "a new model's tokens: bytes, or n learnt subwords (default: subwords, more for more text)",
  },
  validation: {
    type: 'text',
    value: 'file|share|none',
    help: 'pairs to judge the run by, or a share of the tablets to hold out (default: 0.05, up to 200 pairs)',
  },
  seed: { type: 'integer', default: 0, help: 'the seed of the order, the dropout and new weights' },
} as const satisfies Options;
