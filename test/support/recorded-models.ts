import { readFileSync } from 'node:fs';
import type { RecipeInput } from '#schemas';
import type { TinyAdapterName } from './adapters.js';
import type { TinyName } from './checkpoints.js';

/** Published models with a recording, by the recording's name. */
export const publishedModels = {
  't5-small': 'google-t5/t5-small',
  'flan-t5-small': 'google/flan-t5-small',
  'bart-large-cnn': 'facebook/bart-large-cnn',
};

export interface RecordedTarget {
  /** With its prompt, if the model has one. */
  source: string;
  target?: string;
  sourceTokens: number[];
  /** The forced target: with the end token, without the start token. */
  tokens: number[];
  /** Of each forced token. */
  logProbs: number[];
  /** The three likeliest tokens at each position. */
  top: [token: number, logProb: number][][];
}

export interface RecordedSearch {
  /** What the recipe tries, for a test's title. */
  name: string;
  source: string;
  /** One search, and always a `maxNewTokens`. */
  recipe: RecipeInput;
  /** Best first. `tokens` ends with the end token unless cut; `text` is trimmed; `logProb` is unpenalised. */
  results: { tokens: number[]; text: string; logProb: number }[];
}

/** What Transformers computes in float32, as test/record/models.py recorded it. Adapters have no searches. */
export function recordedModel(name: TinyName | TinyAdapterName | keyof typeof publishedModels): {
  forced: RecordedTarget[];
  searches: RecordedSearch[];
} {
  return JSON.parse(readFileSync(new URL(`../fixtures/models/${name}.json`, import.meta.url), 'utf8'));
}
