// One bad row must not cost its shard, whether it makes the generator throw or takes the whole process down.
import { randomUUID } from 'node:crypto';
import { messageOf } from '#errors';
import { type Generator, type Outcome, outcomeSchema } from '#schemas';
import type { Store } from '#store';
import { Slot, unlessDamaged } from '#jobs';
import { type SegmentsRequest, translateSegments } from './translate-segments.js';

/** After this many crashes a shard runs row by row, and after as many again a row fails. Fewer may be preemptions. */
const crashLimit = 3;

/** Calls share a generator, but a suspect runs alone, or its neighbours would be blamed for its crash. */
class GeneratorLock {
  private barrier: Promise<unknown> = Promise.resolve();
  private readonly sharing = new Set<Promise<unknown>>();

  shared<T>(work: () => Promise<T>): Promise<T> {
    const running = this.barrier.then(work);
    this.sharing.add(running);
    return running.finally(() => this.sharing.delete(running));
  }

  alone<T>(work: () => Promise<T>): Promise<T> {
    const running = Promise.allSettled([this.barrier, ...this.sharing]).then(work);
    this.barrier = Promise.allSettled([running]);
    return running;
  }
}

const locks = new WeakMap<Generator, GeneratorLock>();

function part(request: SegmentsRequest, start: number, end: number): SegmentsRequest {
  return { ...request, sources: request.sources.slice(start, end), onSource: (i) => request.onSource?.(start + i) };
}

async function bisect(generator: Generator, request: SegmentsRequest): Promise<Outcome[]> {
  const { sources, signal, recipe } = request;
  try {
    return await translateSegments(generator, request);
  } catch (error) {
    signal?.throwIfAborted();
    if (sources.length === 1) {
      // A generator that cannot do even this is broken. Then this throws, and no row is blamed.
      const trivial = { ...recipe, searches: [{ type: 'greedy' as const }], minNewTokens: 0, maxNewTokens: 1 };
      await translateSegments(generator, { ...request, sources: ['a'], recipe: trivial, onSource: undefined });
      return [{ error: messageOf(error) }];
    }
    const middle = sources.length >> 1;
    const first = await bisect(generator, part(request, 0, middle));
    return [...first, ...(await bisect(generator, part(request, middle, sources.length)))];
  }
}

/** Counts crashes in the store: a mark stands while a call runs, so only a process that died leaves one. */
export class CrashLog {
  constructor(
    private readonly store: Store,
    private readonly folder: string,
    private readonly pool: string,
  ) {}

  async names(): Promise<string[]> {
    return (await this.store.names(this.folder)).filter((name) => name.startsWith(`${this.pool}.`));
  }

  count(names: string[], what: string): number {
    return names.filter((name) => name.startsWith(`${this.pool}.${what}.`)).length;
  }

  async marking<T>(what: string, work: () => Promise<T>): Promise<T> {
    const mark = `${this.folder}/${this.pool}.${what}.${randomUUID()}`;
    await this.store.put(mark, '');
    try {
      return await work();
    } finally {
      // A mark that stays costs less than the finished work that an error here would lose.
      await this.store.delete(mark).catch(() => {});
    }
  }

  outcome(row: number): Slot<Outcome> {
    return new Slot(this.store, `${this.folder}/${this.pool}.outcome-${row}.json`, outcomeSchema);
  }

  async clear(): Promise<void> {
    await Promise.all((await this.names()).map((name) => this.store.delete(`${this.folder}/${name}`)));
  }
}

async function rowByRow(generator: Generator, request: SegmentsRequest, log: CrashLog): Promise<Outcome[]> {
  const names = await log.names();
  const outcomes: Outcome[] = [];
  for (const row of request.sources.keys()) {
    let outcome = await log.outcome(row).find().catch(unlessDamaged);
    if (!outcome) {
      [outcome] =
        log.count(names, `row-${row}`) >= crashLimit
          ? [{ error: `the process died ${crashLimit} times while translating this text` }]
          : await log.marking(`row-${row}`, () => bisect(generator, part(request, row, row + 1)));
      await log.outcome(row).write(outcome);
    }
    outcomes.push(outcome);
  }
  return outcomes;
}

/** `translateSegments`, except that a source that throws or crashes gets an error and the others get their draws. */
export async function generateIsolating(generator: Generator, request: SegmentsRequest, log: CrashLog) {
  const lock = locks.get(generator) ?? new GeneratorLock();
  locks.set(generator, lock);
  const crashes = log.count(await log.names(), 'shard');
  if (crashes >= crashLimit) return lock.alone(() => rowByRow(generator, request, log));
  if (crashes === 0) {
    const outcomes = await lock.shared(() =>
      log.marking('shard', () => translateSegments(generator, request).catch(() => {})),
    );
    if (outcomes) return outcomes;
    request.signal?.throwIfAborted();
  }
  // Bisecting starts with the whole shard, so a passing fault changes no batch and therefore no byte.
  return lock.alone(() => log.marking('shard', () => bisect(generator, request)));
}
