// What the search of rows and the search of segments share.
import { Readable } from 'node:stream';
import { setImmediate } from 'node:timers/promises';
import { fold, type StoredJob } from '#translation';
import type { Fixes } from '../corrections/corrections.js';
import { recentCatalogue } from './recent.js';

type Catalogue = Awaited<ReturnType<typeof recentCatalogue>>;

/** The catalogues of the first `windows` windows, each with the position of its first row. */
export async function* cataloguesOf(stored: StoredJob, windows: number) {
  const reading = Readable.from(Array(windows).keys()).map((window: number) => recentCatalogue(stored, window), {
    concurrency: 4,
  });
  let start = 0;
  for await (const catalogue of reading as AsyncIterable<Catalogue>) {
    yield { start, ...catalogue };
    start += catalogue.texts.length;
    // Cached windows would otherwise be searched in one go, with other requests waiting.
    await setImmediate();
  }
}

/** A row's folded texts, from its entry in the catalogue, with each correction in place of what it replaced. */
export function textsOf(entry: string, fixes: Fixes = []) {
  const [id, sources, translations] = entry.split('\n');
  return {
    id,
    sources: sources.split('\t'),
    translations: translations.split('\t').map((text, segment) => (segment in fixes ? fold(fixes[segment]) : text)),
  };
}

/** Confidences have four decimals, so a list for each value sorts any number of items in one pass. */
const steps = 10_000;

/** Numbers in the order of their confidences. Equals, or all with no `sort`, stay in the order in which they came. */
export class Ranking {
  private readonly lists = Array.from({ length: steps + 1 }, (): number[] => []);

  constructor(private readonly sort?: 'confidence' | '-confidence') {}

  add(item: number, confidence: number): void {
    this.lists[this.listOf(confidence)].push(item);
  }

  /** Notes where an item would go if it were added now. The result gives its index once all are added. */
  bookmark(confidence: number): () => number {
    const list = this.listOf(confidence);
    const within = this.lists[list].length;
    return () => this.lists.slice(0, list).reduce((sum, { length }) => sum + length, within);
  }

  items(): number[] {
    // `concat` copies whole lists, and `flat` one item at a time.
    return ([] as number[]).concat(...this.lists);
  }

  private listOf(confidence: number): number {
    if (!this.sort) return 0;
    const step = Math.round(confidence * steps);
    return this.sort === 'confidence' ? step : steps - step;
  }
}
