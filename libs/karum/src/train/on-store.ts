import { findManifest, pinModel } from '#checkpoint';
import { finishJob, getJob, jobStatus, runTask } from '#jobs';
import type { TrainingPlan, TrainingStatus } from '#schemas';
import { readModelFile, resolveTraining, submitTraining } from '#training';
import { type KarumStore, openJobStore } from '../kinds.js';
import type { Trainings, TrainingWatch } from './trainings.js';

/** Runs a stored training job to its end in this process. */
async function finishTraining(store: KarumStore, id: string, watch: TrainingWatch): Promise<TrainingStatus> {
  const { device, threads, onStep, onValidation, onPlan, signal } = watch;
  const status = async () => (await jobStatus(store, id)) as TrainingStatus;
  let isPlanned = false;
  await finishJob(
    store,
    await getJob(store, id),
    async (task, own) => {
      if (task.stage !== 'prepare' && !isPlanned) onPlan?.((await status()).training);
      isPlanned ||= task.stage !== 'prepare';
      const context = { ...own, device, threads, onStep, onValidation };
      return runTask(store, task, context);
    },
    signal,
  );
  return status();
}

export async function trainingsOnStore(location: string | undefined, watch: TrainingWatch): Promise<Trainings> {
  const store = await openJobStore(location);
  return {
    async start(plan: TrainingPlan, name) {
      const manifest = plan.model === undefined ? undefined : findManifest(plan.model);
      const { files, settings } = await resolveTraining(
        plan,
        manifest && { manifest, pinned: await pinModel(manifest) },
      );
      const { job, created } = await submitTraining(store, { inputs: files, settings, name, attended: true });
      return { job: job.id, resumed: !created };
    },
    finish: (id) => finishTraining(store, id, watch),
    save: (id, file, write) => write(readModelFile(store, id, file)),
  };
}
