import { messageOf } from '#errors';
import type { Draw, Flag, Job, Outcome } from '#schemas';
import { type Memory, select } from '#mbr';
import { isLooping, type Preset, presets } from '#text';
import { type Choice, roundConfidence } from '#jobs';

const failure = (error: string): Choice => ({
  translation: '',
  confidence: 0,
  flags: ['failed'],
  error,
  candidates: [],
});

/** Tidying collapses a loop, so the raw text is judged. Draws repeat a lot, so each text is looked at once. */
function judge(draws: Draw[], source: string, tidy: Preset['tidy']) {
  const seen = new Map<string, { text: string; loops: boolean }>();
  return draws.map(({ text: raw, logProb, tokens, from, stopped }) => {
    if (!seen.has(raw)) seen.set(raw, { text: tidy(raw, source), loops: isLooping(raw, source) });
    const { text, loops } = seen.get(raw)!;
    const looping = loops || stopped === 'looping';
    return { text, logProb, tokens, from, looping, cut: stopped === 'cut', unsound: looping || stopped === 'cut' };
  });
}

function fromPool(
  { settings, utility }: Job,
  source: string,
  outcomes: Outcome[],
): { choice: Choice; usable: boolean } {
  const { models, preset, recipe } = settings;
  const pooled = outcomes.flatMap((outcome, model) => {
    if ('error' in outcome) return [];
    if (models.length === 1) return outcome.draws;
    return outcome.draws.map((draw) => ({ ...draw, from: `${models[model].pinned.name}:${draw.from}` }));
  });
  if (pooled.length === 0) {
    const errors = new Set(outcomes.flatMap((outcome) => ('error' in outcome ? outcome.error : [])));
    return { choice: failure([...errors].join('; ') || 'nothing in the memory is like this text'), usable: false };
  }
  const draws = judge(pooled, source, presets[preset].tidy);
  const { candidates } = select(draws, { utility, tokenize: recipe.tokenize, source });
  const [{ text: translation, unsound }] = candidates;
  const has = (flag: 'cut' | 'looping') => unsound && draws.some((draw) => draw.text === translation && draw[flag]);
  const flags: Flag[] = (['cut', 'looping'] as const).filter(has);
  if (translation === '') flags.unshift('empty');
  // The winner's probability per token predicts quality as well as agreement does, and needs no samples to do so.
  const perToken = draws
    .filter((draw) => draw.text === translation && !draw.unsound)
    .map(({ logProb, tokens }) => logProb / tokens);
  const choice = {
    translation,
    confidence: flags.length > 0 ? 0 : roundConfidence(Math.exp(Math.max(...perToken))),
    flags,
    candidates: candidates.map(({ text, count, utility, logProb, from }) => ({ text, count, utility, logProb, from })),
  };
  return { choice, usable: !draws.every(({ looping }) => looping) };
}

/** Chooses a segment's translation from every model's outcome, or from the memory when all of those fail or loop. */
export async function choose(job: Job, segment: string, outcomes: Outcome[], memory: () => Promise<Memory>) {
  const { normalize, tidy } = presets[job.settings.preset];
  const source = normalize(segment);
  let pool: ReturnType<typeof fromPool>;
  try {
    pool = fromPool(job, source, outcomes);
  } catch (error) {
    pool = { choice: failure(`selection failed: ${messageOf(error)}`), usable: false };
  }
  const match = pool.usable || !job.memory ? undefined : (await memory()).nearest(source);
  if (!match) return pool.choice;
  const text = tidy(match.target, source);
  return {
    translation: text,
    confidence: roundConfidence(match.similarity),
    flags: ['retrieved'],
    candidates: [{ text, count: 1, utility: null, from: 'memory' }, ...pool.choice.candidates],
  } satisfies Choice;
}
