// The program of a thread that runs one store's tasks that need no model.
import { answerThread } from '#child';
import { runTask, type Task, type Watch } from '#jobs';
import { type KarumStore, openJobStore } from './kinds.js';

let store: Promise<KarumStore> | undefined;

const methods = {
  run: async (location: string, task: Task, watch: Watch) =>
    runTask(await (store ??= openJobStore(location)), task, watch),
};

export type TaskThreadMethods = typeof methods;

answerThread(methods);
