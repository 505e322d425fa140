import { type JobStore, runTask, type Task } from '#jobs';
import type { Generator, JobModel, Settings } from '#schemas';
import type { StageContext } from '../stages/generate.js';

export type OpenGenerator = (model: JobModel, settings: Settings) => Promise<Generator>;

/** Equal for jobs that can share a loaded model. */
const modelKey = ({ pinned }: JobModel, { precision }: Settings): string =>
  [pinned.digest, pinned.adapter?.digest, precision].join();

interface Loaded {
  key: string;
  generator: Promise<Generator>;
  /** One promise for each task that uses it, which resolves when the task ends. */
  uses: Set<Promise<void>>;
}

async function release(loaded?: Loaded): Promise<void> {
  for (const use of loaded?.uses ?? []) await use;
  // An error in loading has been thrown to the task that asked for the model.
  await (await loaded?.generator.catch(() => undefined))?.close();
}

/** Keeps one model in memory. A task that needs another waits until the tasks on the present one have ended. */
export class LoadedModel {
  secondsLoading = 0;
  private loaded?: Loaded;
  private loads = 0;

  constructor(private readonly open: OpenGenerator) {}

  get isLoading(): boolean {
    return this.loads > 0;
  }

  /** `runTask`, with this model lent to the task. */
  run(store: JobStore, task: Task, context: StageContext): Promise<boolean> {
    return this.use((generator) => runTask(store, task, Object.assign({ generator }, context)));
  }

  /** Runs a task, and keeps the model that it asks for until it ends. */
  async use<T>(task: (generator: OpenGenerator) => Promise<T>): Promise<T> {
    const { promise: use, resolve: end } = Promise.withResolvers<void>();
    let used: Loaded | undefined;
    try {
      return await task((model, settings) => {
        used = this.load(model, settings);
        used.uses.add(use);
        return used.generator;
      });
    } finally {
      used?.uses.delete(use);
      end();
    }
  }

  /** Releases the model. It is loaded again if a task asks for it. */
  unload(): Promise<void> {
    const last = this.loaded;
    this.loaded = undefined;
    return release(last);
  }

  private load(model: JobModel, settings: Settings): Loaded {
    const key = modelKey(model, settings);
    if (this.loaded?.key === key) return this.loaded;
    const next: Loaded = { key, generator: this.replace(this.loaded, model, settings), uses: new Set() };
    next.generator.catch(() => {
      if (this.loaded === next) this.loaded = undefined;
    });
    return (this.loaded = next);
  }

  private async replace(last: Loaded | undefined, model: JobModel, settings: Settings): Promise<Generator> {
    await release(last);
    this.loads++;
    const started = performance.now();
    return this.open(model, settings).finally(() => {
      this.loads--;
      this.secondsLoading += (performance.now() - started) / 1000;
    });
  }
}
