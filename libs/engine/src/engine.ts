import {
  type GenerateRequest,
  type Generator,
  type Outcome,
  type RateRequest,
  type Ratings,
  recipeSchema,
} from '#schemas';
import type { ModelSpec, Tokenizer } from '#checkpoint';
import type { Lanes, Queue } from './run/lanes.js';
import { runRatings, runRounds, type RunSearchTask } from './run/rounds.js';
import { groupByLength, planBatch } from './schedule/plan.js';
import type { Source } from './schedule/task.js';
import { SourceReader } from './sources.js';

type Run = Pick<GenerateRequest, 'recipe' | 'seed' | 'signal' | 'onSource'>;

const mostRatedAtOnce = 64;

/** A loaded model that turns sources into draws. */
export class Engine implements Generator {
  private readonly stops = new Set<AbortController>();
  private closing?: Promise<void>;
  private readonly reader: SourceReader;

  constructor(
    private readonly spec: ModelSpec,
    private readonly tokenizer: Tokenizer,
    private readonly lanes: Lanes,
  ) {
    this.reader = new SourceReader(spec, tokenizer);
  }

  async generate(request: GenerateRequest): Promise<Outcome[]> {
    return this.stoppable(request, this.reader.sourcesOf(request));
  }

  async rate(request: RateRequest): Promise<Ratings[]> {
    // Given targets take the room in a batch that as many samples would.
    const count = request.pairs.reduce(
      (most, { targets }) => Math.max(most, Math.min(targets.length, mostRatedAtOnce)),
      2,
    );
    const recipe = recipeSchema.parse({ searches: [{ type: 'sample', count }] });
    const outcomes = await this.stoppable({ ...request, recipe, seed: 0 }, this.reader.ratedSourcesOf(request, recipe));
    return outcomes.map((outcome) =>
      'error' in outcome ? outcome : outcome.draws.map(({ logProb, tokens }) => ({ logProb, tokens })),
    );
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
    await (this.closing ??= this.lanes.close());
  }

  private async stoppable(request: Run, sources: Source[]): Promise<Outcome[]> {
    const { signal } = request;
    signal?.throwIfAborted();
    if (this.closing) throw new Error('The model was closed.');
    const stop = new AbortController();
    this.stops.add(stop);
    const abort = () => stop.abort(signal?.reason);
    signal?.addEventListener('abort', abort);
    return new Promise<Outcome[]>((resolve, reject) => {
      stop.signal.addEventListener('abort', () => reject(stop.signal.reason));
      this.run(request, sources, stop).then(resolve, reject);
    }).finally(() => {
      signal?.removeEventListener('abort', abort);
      this.stops.delete(stop);
    });
  }

  private run(request: Run, sources: Source[], stop: AbortController): Promise<Outcome[]> {
    const { lanes } = this;
    const { recipe, seed } = request;
    const outcomes = new Map<Source, Promise<Outcome>>();
    const resolvers: ((outcome: Outcome) => void)[] = [];
    const finish: Queue['finish'] = (task, outcome) => resolvers[task](outcome);
    const queues = groupByLength(sources.filter((source) => !this.reader.faultOf(source))).map((group) => {
      const plan = planBatch(group, recipe, this.spec, lanes.budget);
      const queue: Queue = { waiting: [], plan, settings: { recipe, seed }, stop, finish };
      const enqueue: RunSearchTask = (search, isLater) =>
        new Promise<Outcome>((resolve) => {
          const task = { ...search, id: resolvers.push(resolve) - 1 };
          // A source that has begun goes first, so that its draws need not be held for long.
          queue.waiting[isLater ? 'unshift' : 'push'](task);
          if (isLater) lanes.add([queue]);
        });
      for (const source of group.sources)
        outcomes.set(
          source,
          source.targets
            ? runRatings(source, plan.taskRows, enqueue)
            : runRounds(source, recipe, plan.taskRows, enqueue, (draws) => lanes.agreement(draws, recipe)),
        );
      return queue;
    });
    lanes.add(queues);
    return Promise.all(
      sources.map(async (source, index) => {
        const outcome = (await outcomes.get(source)) ?? { error: this.reader.faultOf(source)! };
        request.onSource?.(index);
        return outcome;
      }),
    );
  }
}
