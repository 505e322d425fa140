import type { ServedTraining, TrainingPlan, TrainRequest } from '#schemas';
import { incomingFile } from '#translation';
import { KarumClient } from '../client/client.js';
import type { Trainings, TrainingWatch } from './trainings.js';

export function trainingsOnServer(server: string, token: string | undefined, watch: TrainingWatch): Trainings {
  const { signal, onNotice, onPlan, onStep, onValidation } = watch;
  const client = new KarumClient(server, { token, signal, onOutage: onNotice });

  async function start(plan: TrainingPlan, name?: string) {
    // A wrong address or token shows before any file is sent.
    await client.models();
    const uploads = new Map<string, string>();
    const isFile = typeof plan.validation === 'string' && plan.validation !== 'none';
    const paths = [
      ...plan.stages.flatMap(({ files }) => files.map(({ file }) => file)),
      ...(isFile ? [String(plan.validation)] : []),
    ];
    try {
      for (const path of new Set(paths)) {
        const incoming = incomingFile(path);
        uploads.set(path, (await client.upload(incoming.name, () => incoming.bytes())).id);
      }
      const stages = plan.stages.map((stage) => ({
        ...stage,
        files: stage.files.map((one) => ({ ...one, file: uploads.get(one.file)! })),
      }));
      const validation = isFile ? uploads.get(String(plan.validation)) : plan.validation;
      const { job, created } = await client.submit<ServedTraining>({
        kind: 'train',
        ...plan,
        stages,
        validation,
        name,
      } as TrainRequest);
      return { job: job.id, resumed: !created };
    } finally {
      for (const id of uploads.values()) await client.deleteUpload(id).catch(() => {});
    }
  }

  function finish(id: string) {
    let last: ServedTraining | undefined;
    return client.watch<ServedTraining>(id, (status) => {
      const { training, waiting, secondsLeft } = status;
      if (waiting && waiting !== last?.waiting) onNotice?.(`Waiting. ${waiting}`);
      if (training.steps.total > 0 && !last?.training.steps.total) onPlan?.(training);
      for (const { step, loss, score } of training.curve.slice(last?.training.curve.length)) {
        if (loss !== undefined) onStep?.({ done: step, total: training.steps.total, loss, secondsLeft });
        if (score !== undefined) onValidation?.({ step, score });
      }
      last = status;
    });
  }

  return { start, finish, save: (id, file, write) => client.modelFile(id, file, write) };
}
