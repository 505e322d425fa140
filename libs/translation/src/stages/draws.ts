import type { Outcome, Settings } from '#schemas';
import { isLooping, type Preset, presets, restore } from '#text';

type Pool = Exclude<Outcome, { error: string }>;

/** One model's draws as a reader would get them. Draws repeat a lot, so each text is looked at once. */
function tidied({ draws, standIns }: Pool, source: string, { tidy, cutLoop }: Preset) {
  const seen = new Map<string, { text: string; loops: boolean }>();
  return draws.map(({ text: raw, logProb, tokens, from, stopped }) => {
    if (!seen.has(raw)) {
      const text = restore(tidy(raw), standIns);
      seen.set(raw, { text: cutLoop?.(text, source) ?? text, loops: isLooping(restore(raw, standIns), source) });
    }
    const { text, loops } = seen.get(raw)!;
    const looping = loops || stopped === 'looping';
    return { text, logProb, tokens, from, looping, cut: stopped === 'cut', unsound: looping || stopped === 'cut' };
  });
}

/** The draws of every model for one normalised source, and whether none of the models can read it. */
export function pooledDraws({ models, preset }: Settings, source: string, outcomes: Outcome[]) {
  const unreadable = !outcomes.some((outcome) => 'draws' in outcome && !outcome.unreadable);
  const draws = outcomes.flatMap((outcome, model) => {
    // In an ensemble, a model that cannot read the source leaves it to those that can.
    if ('error' in outcome || (outcome.unreadable && !unreadable)) return [];
    const own = tidied(outcome, source, presets[preset]);
    return models.length === 1
      ? own
      : own.map((draw) => ({ ...draw, from: `${models[model].pinned.name}:${draw.from}` }));
  });
  return { draws, unreadable };
}
