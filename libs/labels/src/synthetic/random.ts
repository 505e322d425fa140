import { randomFor } from '#search';

/** Random numbers that depend only on a key. */
export class SeededRandom {
  private readonly random;
  private drawn = 0;

  constructor(key: unknown) {
    this.random = randomFor(key);
  }

  /** Between 0 and 1. */
  next(): number {
    return this.random(0, this.drawn++);
  }

  between(least: number, most: number): number {
    return least + Math.floor(this.next() * (most - least + 1));
  }

  pick<T>(items: readonly T[]): T {
    return items[this.between(0, items.length - 1)];
  }
}
