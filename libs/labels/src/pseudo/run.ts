import { basename, isAbsolute } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { InputError } from '#errors';
import { jobTerms, type Weights, weightsOf } from '#mbr';
import { builtInRecipes, type JobStatus, recipeNameOf, recipeSchema, type Segment, type AnyStatus } from '#schemas';
import type { PresetName } from '#text';
import type { Provenance } from '../records.js';

/** `corrected` says that a person chose or wrote the translation. */
export type RunSegment = Pick<Segment, 'source' | 'translation' | 'confidence' | 'flags'> & { corrected?: boolean };

/** As much of a job's row as labelling reads. */
export interface RunRow {
  id: string;
  columns?: Record<string, unknown>;
  segments: RunSegment[];
  /** In place of the run's. */
  provenance?: Provenance;
}

/** A model's translations of a corpus. */
export interface Run {
  provenance: Provenance;
  preset?: PresetName;
  /** Gives the same rows each time it is called. */
  rows(this: void): AsyncIterable<RunRow[]> | Iterable<RunRow[]>;
}

const withoutJobTerms = (weights: Weights) => ({
  ...weights,
  ...Object.fromEntries(jobTerms.map((term) => [term, 0])),
});

/** A built-in recipe's name, or else the recipe as JSON. */
function recipeOf({ settings, utility }: JobStatus): string {
  const name = recipeNameOf(settings.recipe);
  // A job leaves out the terms that it has no means for.
  const usual = name && weightsOf(recipeSchema.parse(builtInRecipes[name]).utility);
  const isUsual = usual && isDeepStrictEqual(withoutJobTerms(usual), withoutJobTerms(weightsOf(utility)));
  return isUsual ? name : JSON.stringify({ ...settings.recipe, utility });
}

/** The run of a finished job, wherever its rows are read from. */
export function runOfJob(status: AnyStatus, rows: Run['rows']): Run {
  if ('training' in status) throw new InputError(`Job ${status.id} is a training, and has no translations.`);
  const { id, state, settings } = status;
  if (state !== 'done') throw new InputError(`Job ${id} is not finished: its state is "${state}". Finish it first.`);
  const short = (digest: string) => digest.slice(0, 12);
  const models = settings.models.map(({ pinned: { name, id, digest, adapter } }) => {
    // A set is passed on, and the folders of this machine are no part of it.
    const shown = isAbsolute(id) ? basename(name) : name;
    return `${shown}@${short(digest)}${adapter ? `+${short(adapter.digest)}` : ''}`;
  });
  const provenance = { job: id, models: models.join(', ') || 'retrieval', recipe: recipeOf(status) };
  return { provenance, preset: settings.preset, rows };
}
