import type { Generator, JobModel, Settings } from '#job';
import { modelKey, type OpenGenerator } from '#pipeline';

interface Loaded {
  key: string;
  generator: Promise<Generator>;
  /** One promise for each task that uses it, which resolves when the task ends. */
  uses: Set<Promise<void>>;
}

/** Keeps one model in memory. A task that needs another waits until the tasks on the present one have ended. */
export class LoadedModel {
  private loaded?: Loaded;
  private loads = 0;

  constructor(private readonly open: OpenGenerator) {}

  get isLoading(): boolean {
    return this.loads > 0;
  }

  /** Runs a task, and keeps the model that it asks for until it ends. */
  async use<T>(task: (generator: OpenGenerator) => Promise<T>): Promise<T> {
    let end!: () => void;
    const use = new Promise<void>((resolve) => (end = resolve));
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
    for (const use of last?.uses ?? []) await use;
    await (await last?.generator.catch(() => undefined))?.close();
    this.loads++;
    return this.open(model, settings).finally(() => this.loads--);
  }
}
