// The program that runs the single-machine service's jobs. It is apart from the API, since loading a model blocks.
import { answerParent, cpuLimit } from '#child';
import { type EngineChoice, generatorOpener, openJobStore } from '#karum';
import { TaskThreads } from '#karum/task-threads';
import { LocalQueue, serveJobs, type Task } from '#jobs';
import { createLog } from '#service/log';
import { LoadedModel } from '#translation';

const log = createLog('runner');

interface Listeners {
  signal: AbortSignal;
  /** Hears the digest of each model as it starts to load, and nothing when that is over. */
  onLoading: (digest?: string) => void;
  /** Hears the jobs that have a task running, whenever they change. */
  onRunning: (jobs: string[]) => void;
  onPark: (job: string, reason: string) => void;
}

let queue: LocalQueue | undefined;

const methods = {
  changed: async (job: string) => queue?.changed(job),

  async serve(engine: EngineChoice, { signal, onLoading, onRunning, onPark }: Listeners) {
    const [store, open] = [await openJobStore(), generatorOpener(engine)];
    const loaded = new LoadedModel((model, settings) => {
      log.info({ model: model.pinned.name, precision: settings.precision }, 'loading');
      onLoading(model.pinned.digest);
      return open(model, settings).finally(() => onLoading());
    });
    const running = new Set<Task>();
    const report = () => onRunning([...running].map(({ job }) => job));
    const cores = engine.threads ?? cpuLimit();
    const threads = new TaskThreads(store.location, cores);
    queue = new LocalQueue(store, { onPark, cores });
    await serveJobs(
      store,
      {
        signal,
        run(task, watch) {
          running.add(task);
          report();
          const run = task.queue ? loaded.run(store, task, { ...watch, ...engine }) : threads.run(task, watch);
          return run.finally(() => running.delete(task) && report());
        },
        onError(err, task) {
          log.error({ err, job: task?.job }, task ? 'task threw' : 'cannot run jobs for now');
          // The fault may be the model's, so the next task gets a fresh one.
          if (task?.queue) void loaded.unload();
        },
      },
      queue,
    );
  },
};

export type RunnerMethods = typeof methods;

answerParent(methods);
