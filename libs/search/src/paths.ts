import type { Prefix } from './prefix.js';
import { type TokenQuery, type ScoredToken, ending, type Hypothesis, type Rules, type Search } from './search.js';

/** Paths that each take one token a step and never meet: greedy search is one, and sampling is several. */
export class Paths implements Search {
  private open: { index: number; prefix: Prefix }[];
  private readonly ended: Hypothesis[] = [];

  constructor(
    count: number,
    private readonly rules: Rules,
    private readonly query: (prefix: Prefix, index: number) => TokenQuery,
  ) {
    this.open = Array.from({ length: count }, (_, index) => ({ index, prefix: rules.start }));
  }

  get width(): number {
    return this.open.length;
  }

  queries(): TokenQuery[] {
    return this.open.map(({ prefix, index }) => this.query(prefix, index));
  }

  advance(answers: ScoredToken[][]): void {
    this.open = this.open.filter((path, i) => {
      const { token, logProb } = answers[i][0];
      path.prefix = path.prefix.extend(token, logProb);
      const hypothesis = ending(path.prefix, this.rules);
      if (hypothesis) this.ended[path.index] = hypothesis;
      return !hypothesis;
    });
  }

  results(): Hypothesis[] {
    return this.ended;
  }
}
