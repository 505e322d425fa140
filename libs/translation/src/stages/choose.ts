import { messageOf } from '#errors';
import type { Choice } from '../objects/schemas.js';
import { roundConfidence } from '../objects/verdicts.js';
import { type Memory, select } from '#mbr';
import type { Flag, Job, Outcome } from '#schemas';
import { faithfulnessFlags, isLooping, type Preset, presets, restore } from '#text';

type Pool = Exclude<Outcome, { error: string }>;

const failure = (error: string): Choice => ({
  translation: '',
  confidence: 0,
  flags: ['failed'],
  error,
  candidates: [],
});

/** One model's draws as a reader would get them. Draws repeat a lot, so each text is looked at once. */
function judge({ draws, standIns }: Pool, source: string, { tidy, cutLoop }: Preset) {
  const seen = new Map<string, { text: string; loops: boolean }>();
  return draws.map(({ text: raw, logProb, tokens, from, stopped }) => {
    if (!seen.has(raw)) {
      const tidied = restore(tidy(raw), standIns);
      seen.set(raw, { text: cutLoop?.(tidied, source) ?? tidied, loops: isLooping(restore(raw, standIns), source) });
    }
    const { text, loops } = seen.get(raw)!;
    const looping = loops || stopped === 'looping';
    return { text, logProb, tokens, from, looping, cut: stopped === 'cut', unsound: looping || stopped === 'cut' };
  });
}

function fromPools({ settings, utility }: Job, source: string, outcomes: Outcome[]) {
  const { models, recipe } = settings;
  const preset = presets[settings.preset];
  const unreadable = !outcomes.some((outcome) => 'draws' in outcome && !outcome.unreadable);
  const draws = outcomes.flatMap((outcome, model) => {
    // In an ensemble, a model that cannot read the source leaves it to those that can.
    if ('error' in outcome || (outcome.unreadable && !unreadable)) return [];
    const own = judge(outcome, source, preset);
    return models.length === 1
      ? own
      : own.map((draw) => ({ ...draw, from: `${models[model].pinned.name}:${draw.from}` }));
  });
  if (draws.length === 0) {
    const errors = new Set(outcomes.flatMap((outcome) => ('error' in outcome ? outcome.error : [])));
    return { choice: failure([...errors].join('; ') || 'nothing in the memory is like this text'), usable: false };
  }
  const { candidates } = select(draws, { utility, tokenize: recipe.tokenize, source });
  const [{ text: translation, unsound }] = candidates;
  const has = (flag: 'cut' | 'looping') => unsound && draws.some((draw) => draw.text === translation && draw[flag]);
  const faults: Flag[] = (['cut', 'looping'] as const).filter(has);
  if (translation === '') faults.unshift('empty');
  // The winner's probability per token predicts quality as well as agreement does, and needs no samples to do so.
  const perToken = draws
    .filter((draw) => draw.text === translation && !draw.unsound)
    .map(({ logProb, tokens }) => logProb / tokens);
  const doubts = translation === '' ? [] : faithfulnessFlags(preset, source, translation);
  const choice: Choice = {
    translation,
    confidence: faults.length > 0 || unreadable ? 0 : roundConfidence(Math.exp(Math.max(...perToken))),
    flags: [...faults, ...doubts, ...(unreadable ? (['unreadable'] as const) : [])],
    candidates: candidates.map(({ text, count, utility, logProb, from }) => ({ text, count, utility, logProb, from })),
  };
  return { choice, usable: !draws.every(({ looping }) => looping) };
}

/** Chooses a segment's translation from every model's outcome, or from the memory when all of those fail or loop. */
export async function choose(job: Job, segment: string, outcomes: Outcome[], memory: () => Promise<Memory>) {
  const preset = presets[job.settings.preset];
  const source = preset.normalize(segment);
  let pool: ReturnType<typeof fromPools>;
  try {
    pool = fromPools(job, source, outcomes);
  } catch (error) {
    pool = { choice: failure(`selection failed: ${messageOf(error)}`), usable: false };
  }
  const match = pool.usable || !job.memory ? undefined : (await memory()).nearest(source);
  if (!match) return pool.choice;
  const text = preset.tidy(match.target);
  return {
    translation: text,
    confidence: roundConfidence(match.similarity),
    flags: ['retrieved', ...faithfulnessFlags(preset, source, text)],
    candidates: [{ text, count: 1, utility: null, from: 'memory' }, ...pool.choice.candidates],
  } satisfies Choice;
}
