// The program of the reducer's child.
import { answerParent } from '#child';
import { runTask, type Task, type Watch } from '#jobs';
import { openJobStore } from '#karum/kinds';

const store = openJobStore();
const methods = { run: async (task: Task, watch: Watch) => runTask(await store, task, watch) };

export type TaskMethods = typeof methods;

answerParent(methods);
