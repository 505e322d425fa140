export interface Summary {
  p10: number;
  median: number;
  p90: number;
  max: number;
  /** Each bin holds the values from `from` up to, but not including, `to`. */
  histogram: { from: number; to: number; count: number }[];
}

/** Counts values, in memory that grows only with the number of different ones. */
export class Distribution {
  private readonly counts = new Map<number, number>();
  private total = 0;

  add(value: number): void {
    this.counts.set(value, (this.counts.get(value) ?? 0) + 1);
    this.total++;
  }

  /** Bins double in width. All values must be above 0. */
  summary(): Summary | undefined {
    const sorted = [...this.counts].sort(([a], [b]) => a - b);
    if (sorted.length === 0) return undefined;
    const quantile = (share: number) => {
      let below = 0;
      return sorted.find(([, count]) => (below += count) >= share * this.total)![0];
    };
    const histogram: Summary['histogram'] = [];
    for (let from = 2 ** Math.floor(Math.log2(quantile(0))); from <= quantile(1); from *= 2) {
      const inside = sorted.filter(([value]) => value >= from && value < 2 * from);
      histogram.push({ from, to: 2 * from, count: inside.reduce((sum, [, count]) => sum + count, 0) });
    }
    return { p10: quantile(0.1), median: quantile(0.5), p90: quantile(0.9), max: quantile(1), histogram };
  }
}
