import { mkdir, readdir, writeFile } from 'node:fs/promises';
import { basename, join, resolve } from 'node:path';
import { addManifest, checkNewManifest, findManifest } from '#checkpoint';
import { codeOf, InputError, parseInput } from '#errors';
import { reportOf } from '#jobs';
import type { TrainingDetails, TrainingPlanInput, TrainingReport } from '#schemas';
import { makeWhole } from '#store';
import { engineChoiceSchema } from '../engine.js';
import { trainingsOnServer } from './on-server.js';
import { trainingsOnStore } from './on-store.js';
import { planOf, type PlanOptions } from './plan.js';
import type { TrainingWatch } from './trainings.js';

export interface TrainOptions extends PlanOptions, TrainingWatch {
  /** A new or empty folder for the result. */
  output: string;
  /** Also gives the result this name, for `--model`. */
  name?: string;
  /** As for `translate`. */
  server?: string;
  token?: string;
  store?: string;
  onStart?: (start: { job: string; resumed: boolean }) => void;
}

export type Trained = TrainingDetails['training'] & { job: string; result: TrainingReport };

/** So no model, the base least of all, is ever written over. */
async function checkEmpty(folder: string): Promise<void> {
  const names = await readdir(folder).catch((error: unknown) => {
    if (codeOf(error) === 'ENOENT') return [];
    throw new InputError(`${folder} cannot hold the model: it is not a folder that can be read.`);
  });
  if (names.length > 0) throw new InputError(`${folder} is not empty. Name a new folder for the model.`);
}

/**
 * Trains on files of pairs, on a folder that `karum label stages` wrote, or by a plan. Checkpoints are kept as they are
 * made: after an abort or a crash the same call resumes, and ends with the same weights.
 */
export async function train(
  what: string | readonly string[] | { plan: string | TrainingPlanInput },
  options: TrainOptions,
): Promise<Trained> {
  const { output, name, server, token, store, onStart, device, threads, ...rest } = options;
  const { signal, onPlan, onStep, onValidation, onNotice, ...planOptions } = rest;
  const plan = await planOf(what, planOptions);
  if (!output) throw new InputError('Give a folder for the model with -o.');
  await checkEmpty(output);
  if (name !== undefined) checkNewManifest(name);
  const engine = parseInput(engineChoiceSchema, { device, threads }, 'options');
  const watch = { signal, onPlan, onStep, onValidation, onNotice, ...engine };
  const trainings =
    server === undefined ? await trainingsOnStore(store, watch) : trainingsOnServer(server, token, watch);

  const started = await trainings.start(plan, name);
  onStart?.(started);
  const status = await trainings.finish(started.job);
  const result = reportOf({ ...status, report: status.training.result });
  await makeWhole(resolve(output), async (draft) => {
    await mkdir(draft);
    for (const file of result.files)
      await trainings.save(started.job, file.name, (bytes) =>
        writeFile(join(draft, basename(file.name)), bytes, { flush: true }),
      );
  });
  if (name !== undefined) await addManifest({ ...findManifest(resolve(output)), name });
  return { ...status.training, job: started.job, result };
}
