import { z } from 'zod';
import type { StandIn } from '#text';
import type { Recipe } from './recipe.js';

/** Part of every job's identity: raise it whenever the same settings would give other candidates, rounding aside. */
export const engineVersion = 4;

/** One finished hypothesis, decoded and trimmed. */
const drawSchema = z.object({
  text: z.string(),
  /** The model's own log-probability: unpenalised, with the end token. */
  logProb: z.number(),
  /** How many tokens `logProb` is the sum over. */
  tokens: z.int().min(1),
  /** The search that found it, such as `beam` or `sample@0.8`. */
  from: z.string(),
  /** Why it ended before the model ended it: it hit the length limit, or `stopLoops` stopped it. */
  stopped: z.enum(['cut', 'looping']).optional(),
});

const standInSchema: z.ZodType<StandIn> = z.object({
  name: z.string(),
  text: z.string(),
  joinsLeft: z.boolean().optional(),
  joinsRight: z.boolean().optional(),
});

/** A source's draws in the recipe's order, or why it has none. */
export const outcomeSchema = z.union([
  z.object({
    draws: z.array(drawSchema),
    /** What the stand-ins in the draws stand for. */
    standIns: z.array(standInSchema).optional(),
    /** The model's tokenizer would lose too much of the source. */
    unreadable: z.boolean().optional(),
  }),
  z.object({ error: z.string() }),
]);

export type Draw = z.output<typeof drawSchema>;
export type Outcome = z.output<typeof outcomeSchema>;

export interface GenerateRequest {
  /** The prompt that goes before every source. */
  prefix: string;
  /** Language codes, the model's own or ordinary ones. A multilingual model refuses a request without them. */
  from?: string;
  to?: string;
  /** Normalised segments. */
  sources: string[];
  recipe: Recipe;
  seed: number;
  /** Rules out the unknown token, and every other that decoding drops. Log-probabilities stay the model's own. */
  banUnknown?: boolean;
  signal?: AbortSignal;
  /** Called as each source finishes. */
  onSource?: (index: number) => void;
}

export interface RateRequest extends Pick<GenerateRequest, 'prefix' | 'from' | 'to' | 'signal' | 'onSource'> {
  /** Normalised sources, each with the translations to rate. */
  pairs: { source: string; targets: string[] }[];
}

export type Rating = Pick<Draw, 'logProb' | 'tokens'>;
/** A rating for each of a source's targets, or why there are none. */
export type Ratings = Rating[] | { error: string };

/** A loaded model. Calls may overlap: keep two in flight, so that no core idles while the first one drains. */
export interface Generator {
  /** One outcome for each source, in order. A source too long for the model gets an error; it is never cut. */
  generate(request: GenerateRequest): Promise<Outcome[]>;
  /** The model's log-probability of each given translation. Those of one source share its encoding, and their prefixes. */
  rate(request: RateRequest): Promise<Ratings[]>;
  /** Each text as the model reads it, without what its tokenizer lacks, and its tokens less the control tokens. */
  roundTrip(texts: string[]): Promise<{ text: string; tokens: number }[]>;
  close(): Promise<void>;
}
