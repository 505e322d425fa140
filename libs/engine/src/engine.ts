import type { GenerateRequest, Generator, Outcome } from '#schemas';
import { maxSourceTokens, type T5Config, type Tokenizer } from '#checkpoint';
import type { Task } from './schedule/batch.js';
import type { Lanes, Queue } from './schedule/lanes.js';
import { planBatch, shelve } from './schedule/layout.js';
import { Source } from './source.js';

/** A loaded model that turns sources into draws. */
export class Engine implements Generator {
  private readonly stops = new Set<AbortController>();
  private dropped?: Set<number>;

  constructor(
    private readonly config: T5Config,
    private readonly tokenizer: Tokenizer,
    private readonly lanes: Lanes,
  ) {}

  async generate(request: GenerateRequest): Promise<Outcome[]> {
    const { signal } = request;
    signal?.throwIfAborted();
    const stop = new AbortController();
    const abort = () => stop.abort(signal?.reason);
    signal?.addEventListener('abort', abort);
    this.stops.add(stop);
    try {
      return await new Promise((resolve, reject) => {
        stop.signal.addEventListener('abort', () => reject(stop.signal.reason));
        this.enqueue(request, stop, resolve);
      });
    } finally {
      signal?.removeEventListener('abort', abort);
      this.stops.delete(stop);
    }
  }

  async roundTrip(texts: string[]): Promise<{ text: string; tokens: number }[]> {
    const { tokenizer } = this;
    const markers = tokenizer.encode('').length;
    return texts
      .map((text) => tokenizer.encode(text))
      .map((tokens) => ({ text: tokenizer.decode(tokens).trim(), tokens: tokens.length - markers }));
  }

  async close(): Promise<void> {
    for (const stop of this.stops) stop.abort(new Error('The model was closed.'));
    await this.lanes.close();
  }

  private enqueue(request: GenerateRequest, stop: AbortController, resolve: (outcomes: Outcome[]) => void): void {
    const { config, tokenizer, lanes } = this;
    const { recipe } = request;
    const model = { config, tokenizer, prefixTokens: tokenizer.encode(request.prefix).length };
    const outcomes: Outcome[] = [];
    let left = request.sources.length;
    if (left === 0) resolve(outcomes);
    const sources = request.sources
      .map(
        (text, index) =>
          new Source(text, request, model, (outcome) => {
            outcomes[index] = outcome;
            request.onSource?.(index);
            if (--left === 0) resolve(outcomes);
          }),
      )
      .filter(({ tokens, settle }) => {
        const fits = tokens.length <= maxSourceTokens;
        if (!fits)
          settle({ error: `the source has ${tokens.length} tokens, and a model takes at most ${maxSourceTokens}` });
        return fits;
      });
    const { endToken, vocabSize } = config;
    this.dropped ??= new Set([...Array(vocabSize).keys()].filter((id) => id !== endToken && tokenizer.drops(id)));
    const penalties = { ...recipe, endToken, banned: request.banUnknown ? this.dropped : undefined };
    lanes.add(
      shelve(sources).map((shelf) => {
        const plan = planBatch(shelf, recipe, config, lanes.allowance);
        const queue: Queue = { waiting: [], plan, penalties, stop };
        const enqueue = (tasks: Task[]) => {
          queue.waiting.unshift(...tasks);
          lanes.add([queue]);
        };
        queue.waiting = shelf.sources.flatMap((source) => source.tasks(plan.taskRows, enqueue));
        return queue;
      }),
    );
  }
}
