import { messageOf } from '#errors';
import type { Choice } from '../objects/schemas.js';
import { roundConfidence } from '../objects/verdicts.js';
import { select } from '#mbr';
import type { Flag, Job, Outcome } from '#schemas';
import { faithfulnessFlags, presets } from '#text';
import { pooledDraws } from './draws.js';
import { type Evidence, withScores } from './job-scores.js';

const failure = (error: string): Choice => ({
  translation: '',
  confidence: 0,
  flags: ['failed'],
  error,
  candidates: [],
});

function fromPools(job: Job, source: string, outcomes: Outcome[], evidence: Evidence) {
  const { settings, utility } = job;
  const preset = presets[settings.preset];
  const { draws, unreadable } = pooledDraws(settings, source, outcomes);
  if (draws.length === 0) {
    const errors = new Set(outcomes.flatMap((outcome) => ('error' in outcome ? outcome.error : [])));
    return { choice: failure([...errors].join('; ') || 'nothing in the memory is like this text'), usable: false };
  }
  const { candidates } = select(withScores(job, source, draws, evidence), {
    utility,
    tokenize: settings.recipe.tokenize,
    source,
  });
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
    candidates: candidates.map((candidate) => ({ ...candidate, unsound: candidate.unsound || undefined })),
  };
  return { choice, usable: !draws.every(({ looping }) => looping) };
}

/** Chooses a segment's translation from every model's outcome, or from the memory when all of those fail or loop. */
export function choose(job: Job, segment: string, outcomes: Outcome[], evidence: Evidence) {
  const preset = presets[job.settings.preset];
  const source = preset.normalize(segment);
  let pool: ReturnType<typeof fromPools>;
  try {
    pool = fromPools(job, source, outcomes, evidence);
  } catch (error) {
    pool = { choice: failure(`selection failed: ${messageOf(error)}`), usable: false };
  }
  const match = pool.usable ? undefined : evidence.memory?.nearest(source);
  if (!match) return pool.choice;
  const text = preset.tidy(match.target);
  return {
    translation: text,
    confidence: roundConfidence(match.similarity),
    flags: ['retrieved', ...faithfulnessFlags(preset, source, text)],
    candidates: [{ text, count: 1, utility: null, from: 'memory' }, ...pool.choice.candidates],
  } satisfies Choice;
}
