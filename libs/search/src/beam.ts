import type { Prefix } from './prefix.js';
import type { BeamOptions } from './options.js';
import { type TokenQuery, type ScoredToken, ending, type Hypothesis, type Rules, type Search } from './search.js';

interface Beam {
  prefix: Prefix;
  /** The sum of penalised log-probabilities. */
  score: number;
}

interface Group {
  /** Best first, and empty once the group is done. */
  beams: Beam[];
  /** Best first, by score over length. */
  finished: (Hypothesis & { score: number })[];
}

// A hypothesis that was stopped for looping only fills a place that no other takes.
const bestFirst = (a: Group['finished'][number], b: Group['finished'][number]) =>
  Number(a.stopped === 'looping') - Number(b.stopped === 'looping') || b.score - a.score;

/**
 * Beam search, and with several groups diverse beam search (Vijayakumar et al., 2018), with the choices and the
 * stopping rules of Transformers 4.56.
 */
export class BeamSearch implements Search {
  private readonly groups: Group[];
  private readonly size: number;

  constructor(
    private readonly options: BeamOptions,
    private readonly rules: Rules,
  ) {
    this.size = options.beams / options.groups;
    this.groups = Array.from({ length: options.groups }, () => ({
      beams: [{ prefix: rules.start, score: 0 }],
      finished: [],
    }));
  }

  get width(): number {
    return this.groups.reduce((sum, { beams }) => sum + (beams.length > 0 ? this.size : 0), 0);
  }

  queries(): TokenQuery[] {
    const queries: TokenQuery[] = [];
    this.groups.forEach(({ beams }, earlier) => {
      // Enough to fill the group even if one token ends the beam and every earlier beam's token is penalised away.
      const k = this.size * (earlier + 1) + 1;
      for (const { prefix } of beams)
        queries.push({ type: 'best', prefix, rules: this.rules, k, penalise: 'logProbs' });
    });
    return queries;
  }

  advance(answers: ScoredToken[][]): void {
    const taken: number[] = [];
    let next = 0;
    for (const group of this.groups) {
      const own = answers.slice(next, (next += group.beams.length));
      if (own.length > 0) this.advanceGroup(group, own, taken);
      // Transformers pads a group that is done, and later groups are penalised for the padding token.
      else for (let i = 0; i < this.size; i++) taken.push(this.rules.padToken);
    }
  }

  results(): Hypothesis[] {
    const all = this.groups.flatMap(({ finished }) => finished).sort(bestFirst);
    return all.slice(0, this.options.keep).map(({ prefix, stopped }) => ({ prefix, stopped }));
  }

  private advanceGroup(group: Group, answers: ScoredToken[][], taken: number[]): void {
    const { size, rules, options } = this;
    const continuations = this.bestContinuations(group.beams, answers, taken);
    const open: Beam[] = [];
    for (const [rank, { from, choice, score }] of continuations.entries()) {
      if (choice.token !== rules.endToken) {
        open.push({ prefix: from.extend(choice.token, choice.logProb), score });
        taken.push(choice.token);
        if (open.length === size) break;
      } else if (rank < size) {
        this.finish(group, { prefix: from.extend(choice.token, choice.logProb) }, score);
      }
    }
    const diverse = options.groups > 1;
    // Transformers' two implementations differ: the diverse one lets a continuation that has just ended set the bar,
    // and queries whether the group is done before it looks at the length limit.
    const bar = (diverse ? continuations[0] : open[0])?.score ?? -Infinity;
    const length = group.beams[0].prefix.length + 1;
    const done = this.isDone(group, bar, length) && (diverse || length < rules.maxLength);
    group.beams = done
      ? []
      : open.filter(({ prefix, score }) => {
          const hypothesis = ending(prefix, rules);
          if (hypothesis) this.finish(group, hypothesis, score);
          return !hypothesis;
        });
  }

  /** The group's best continuations in order: twice its size, so that it is filled even if every beam ends. */
  private bestContinuations(beams: Beam[], answers: ScoredToken[][], taken: number[]) {
    const { diversityPenalty } = this.options;
    const { repetitionPenalty } = this.rules;
    const most = 2 * this.size;
    const best: { from: Prefix; choice: ScoredToken; score: number }[] = [];
    beams.forEach((beam, i) => {
      for (const choice of answers[i]) {
        let score = beam.score + choice.score;
        const worst = best.length === most ? best[most - 1].score : -Infinity;
        if (score <= worst) break;
        for (const token of taken) {
          if (token !== choice.token) continue;
          // The repetition penalty comes second, so it scales the diversity penalty too.
          score -= diversityPenalty * (repetitionPenalty !== 1 && beam.prefix.has(token) ? repetitionPenalty : 1);
        }
        if (score <= worst) continue;
        let place = Math.min(best.length, most - 1);
        for (; place > 0 && best[place - 1].score < score; place--) best[place] = best[place - 1];
        best[place] = { from: beam.prefix, choice, score };
      }
    });
    return best;
  }

  private finish(group: Group, hypothesis: Hypothesis, sum: number): void {
    const score = sum / hypothesis.prefix.length ** this.options.lengthPenalty;
    group.finished = [...group.finished, { ...hypothesis, score }].sort(bestFirst).slice(0, this.size);
  }

  private isDone({ finished }: Group, bar: number, length: number): boolean {
    const worst = finished.at(this.size - 1);
    if (!worst || worst.stopped) return false;
    return this.options.earlyStopping || worst.score >= bar / length ** this.options.lengthPenalty;
  }
}
