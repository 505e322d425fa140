// The program of the reducer's child.
import { answerParent, type Call } from '#child';
import type { Task } from '#schemas';
import { runTask } from '#translation';
import { openStore } from '#store';

const store = openStore();
const methods = {
  run: async (task: Task, { signal, report }: Required<Call>) =>
    runTask(await store, task, { signal, onProgress: () => report(0) }),
};

export type StageMethods = typeof methods;

answerParent(methods);
