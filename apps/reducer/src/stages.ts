// The program of the reducer's child.
import { answerParent } from '#child';
import type { Task } from '#schemas';
import { runTask, type TaskContext } from '#translation';
import { openStore } from '#store';

const store = openStore();
const methods = { run: async (task: Task, context: TaskContext) => runTask(await store, task, context) };

export type StageMethods = typeof methods;

answerParent(methods);
