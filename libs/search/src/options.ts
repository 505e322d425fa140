import { z } from 'zod';

export const recipeLimits = { candidates: 1024, beams: 64, newTokens: 4096 } as const;

/** With it, a search and those after it wait for the ones before, and are skipped if their pool agrees this well. */
const later = { unlessAgreed: z.number().gt(0).max(1).optional() };

const greedy = z.strictObject({ type: z.literal('greedy'), ...later });

const beam = z
  .strictObject({
    type: z.literal('beam'),
    beams: z.int().min(1).max(recipeLimits.beams),
    groups: z.int().min(1).default(1),
    diversityPenalty: z.number().min(0).default(0),
    keep: z.int().min(1).optional(),
    lengthPenalty: z.number().default(1),
    earlyStopping: z.boolean().default(false),
    ...later,
  })
  .refine(({ beams, groups }) => beams % groups === 0, 'beams must be a multiple of groups')
  .refine(({ beams, keep }) => (keep ?? beams) <= beams, 'keep cannot be more than beams')
  .refine(
    ({ groups, diversityPenalty }) => groups === 1 || diversityPenalty > 0,
    'groups need a diversityPenalty above 0',
  );

const sample = z.strictObject({
  type: z.literal('sample'),
  count: z.int().min(1).max(recipeLimits.candidates),
  temperature: z.number().min(0.01).max(100).default(1),
  topK: z.int().min(1).optional(),
  topP: z.number().gt(0).max(1).optional(),
  epsilon: z.number().gt(0).lt(1).optional(),
  ...later,
});

const search = z.discriminatedUnion('type', [greedy, beam, sample]);

export type BeamOptions = z.output<typeof beam>;
export type SampleOptions = z.output<typeof sample>;
export type SearchOptions = z.output<typeof search>;

/** The most hypotheses that these searches hold at once for one source. */
export function widthOf(searches: SearchOptions[]): number {
  return searches.reduce((sum, s) => sum + (s.type === 'beam' ? s.beams : s.type === 'sample' ? s.count : 1), 0);
}

/** The part of a recipe that says how candidates are generated. */
export const generationSchema = z
  .strictObject({
    searches: z.array(search).min(1),
    repetitionPenalty: z.number().positive().default(1),
    minNewTokens: z.int().min(0).max(recipeLimits.newTokens).default(0),
    maxNewTokens: z.int().min(1).max(recipeLimits.newTokens).optional(),
    stopLoops: z.boolean().default(false),
  })
  .refine(({ searches }) => searches[0]?.unlessAgreed === undefined, 'the first search cannot have unlessAgreed')
  .refine(
    ({ searches }) => widthOf(searches) <= recipeLimits.candidates,
    `a recipe may hold at most ${recipeLimits.candidates} beams and samples`,
  )
  .refine(
    ({ minNewTokens, maxNewTokens }) => minNewTokens <= (maxNewTokens ?? Infinity),
    'minNewTokens is above maxNewTokens',
  );

export type Generation = z.output<typeof generationSchema>;
