/** One hypothesis as a search produced it. A pool may hold the same text many times. */
export interface Draw {
  text: string;
  /** The model's log-probability, as a sum over so many `tokens`. */
  logProb?: number;
  tokens?: number;
  from?: string;
  /** Cut at the length limit, or looping. */
  unsound?: boolean;
  /** What others make of it, by name. A utility weighs `comet` as `scores.comet`. */
  scores?: Record<string, number>;
}

export const asDraw = (draw: string | Draw): Draw => (typeof draw === 'string' ? { text: draw } : draw);
