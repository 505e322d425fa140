// The program that runs the single-machine service's jobs. It is apart from the API, since loading a model blocks.
import { answerParent } from '#child';
import { type EngineChoice, generatorOpener } from '#karum';
import { serveJobs } from '#translation';
import { openStore } from '#store';
import { createLog } from '#service';

const log = createLog('runner');

const methods = {
  /** `onLoading` hears the digest of each model as it starts to load, and nothing when that is over. */
  async serve(
    engine: EngineChoice,
    { signal, onLoading }: { signal: AbortSignal; onLoading: (digest?: string) => void },
  ) {
    const open = generatorOpener(engine);
    await serveJobs(await openStore(), {
      signal,
      openGenerator(model, settings) {
        log.info({ model: model.pinned.name, precision: settings.precision }, 'loading');
        onLoading(model.pinned.digest);
        return open(model, settings).finally(() => onLoading());
      },
      onError: (err, job) => log.error({ err, job }, job ? 'job failed' : 'cannot run jobs for now'),
    });
  },
};

export type RunnerMethods = typeof methods;

answerParent(methods);
