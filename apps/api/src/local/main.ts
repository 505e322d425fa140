// The program that runs the single-machine service's jobs. It is apart from the API, since loading a model blocks.
import { answerParent } from '#child';
import { generatorOpener } from '#karum';
import { serveJobs } from '#translation';
import { openStore } from '#store';
import { createLog } from '#service';
import { numberOf, type RunnerMethods } from './protocol.js';

const log = createLog('runner');

answerParent<RunnerMethods>({
  async serve(engine, { signal, report }) {
    const open = generatorOpener(engine);
    await serveJobs(await openStore(), {
      signal,
      openGenerator(model, settings) {
        log.info({ model: model.pinned.name, precision: settings.precision }, 'loading');
        report(numberOf(model));
        return open(model, settings).finally(() => report(0));
      },
      onError: (err, job) => log.error({ err, job }, job ? 'job failed' : 'cannot run jobs for now'),
    });
  },
});
