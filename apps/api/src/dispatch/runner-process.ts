// The program that runs the single-machine service's jobs. It is apart from the API, since loading a model blocks.
import { answerParent } from '#child';
import { type EngineChoice, generatorOpener, openJobStore } from '#karum';
import { serveJobs } from '#jobs';
import { createLog } from '#service';
import { LoadedModel } from '#translation';

const log = createLog('runner');

const methods = {
  /** `onLoading` hears the digest of each model as it starts to load, and nothing when that is over. */
  async serve(
    engine: EngineChoice,
    { signal, onLoading }: { signal: AbortSignal; onLoading: (digest?: string) => void },
  ) {
    const [store, open] = [await openJobStore(), generatorOpener(engine)];
    const loaded = new LoadedModel((model, settings) => {
      log.info({ model: model.pinned.name, precision: settings.precision }, 'loading');
      onLoading(model.pinned.digest);
      return open(model, settings).finally(() => onLoading());
    });
    await serveJobs(store, {
      signal,
      run: (task, watch) => loaded.run(store, task, watch),
      onError(err, task) {
        log.error({ err, job: task?.job }, task ? 'task threw' : 'cannot run jobs for now');
        // The fault may be the model's, so the next task gets a fresh one.
        if (task?.queue) void loaded.unload();
      },
    });
  },
};

export type RunnerMethods = typeof methods;

answerParent(methods);
