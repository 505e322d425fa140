// The program that runs one task of a training job. It ends with the task, which gives its memory back.
import { answerParent } from '#child';
import { runTask, type Task, type Watch } from '#jobs';
import { openJobStore } from '#karum/kinds';
import type { TrainingTools } from '#training';

const methods = {
  run: async (task: Task, context: Watch & TrainingTools) => runTask(await openJobStore(), task, context),
};

export type TrainingMethods = typeof methods;

answerParent(methods);
