// The program of a child that runs tasks for a reducer, or one task of a training job for a worker.
import { answerParent } from '#child';
import { runTask, type Task, type Watch } from '#jobs';
import type { TrainingTools } from '#training';
import { openJobStore } from './kinds.js';

const store = openJobStore();
const methods = { run: async (task: Task, context: Watch & TrainingTools) => runTask(await store, task, context) };

export type TaskMethods = typeof methods;

answerParent(methods);
