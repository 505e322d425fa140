import type { Draw, GenerateRequest, Outcome } from '#schemas';
import { select } from '#mbr';
import type { T5Config, Tokenizer } from '#checkpoint';
import { divide, endOfRound, type Hypothesis, nameOf, newTokenLimit, type Piece, Prefix } from '#search';
import { startSearch } from '#search';
import { isLooping } from '#text';
import type { Task } from './schedule/batch.js';

const loopCheckEvery = 4;

/** One source on its way through the engine: it becomes tasks, and their hypotheses become its outcome. */
export class Source {
  readonly tokens: number[];
  readonly newTokens: number;
  /** How many of the tokens are not the prompt's. */
  private readonly ownTokens: number;

  constructor(
    private readonly text: string,
    private readonly request: GenerateRequest,
    private readonly model: { config: T5Config; tokenizer: Tokenizer; prefixTokens: number },
    readonly settle: (outcome: Outcome) => void,
  ) {
    this.tokens = model.tokenizer.encode(request.prefix + text);
    this.ownTokens = Math.max(0, this.tokens.length - model.prefixTokens);
    this.newTokens = newTokenLimit(request.recipe, this.ownTokens);
  }

  /**
   * A round of searches as one task, or several when it is wider than a batch of `rows`; the draws are the same either
   * way. If the recipe then wants another round, its tasks go to `enqueue`.
   */
  tasks(rows: number, enqueue: (tasks: Task[]) => void, from = 0, earlier: Draw[] = []): Task[] {
    const { recipe } = this.request;
    const sets = divide(recipe, from, rows);
    const draws: Draw[][] = [];
    let left = sets.length;
    let error: string | undefined;
    const endRound = () => {
      const pool = [...earlier, ...draws.flat()];
      const next = endOfRound(recipe, from);
      if (error) this.settle({ error });
      else if (next === recipe.searches.length || this.agrees(pool, recipe.searches[next].unlessAgreed!))
        this.settle({ draws: pool });
      else enqueue(this.tasks(rows, enqueue, next, pool));
    };
    return sets.map((pieces, set) => ({
      tokens: this.tokens,
      steps: this.ownTokens + 1,
      width: pieces.reduce((sum, { width }) => sum + width, 0),
      start: () => this.start(pieces),
      finish: (result) => {
        if (typeof result === 'string') error = result;
        else draws[set] = pieces.flatMap((piece, i) => result[i].map((hypothesis) => this.draw(hypothesis, piece)));
        if (--left === 0) endRound();
      },
    }));
  }

  private agrees(pool: Draw[], enough: number): boolean {
    const draws = pool.map(({ text, stopped }) => ({ text, unsound: stopped !== undefined }));
    return select(draws, { tokenize: this.request.recipe.tokenize }).confidence >= enough;
  }

  private start(pieces: Piece[]) {
    const { recipe, seed } = this.request;
    const { startToken, endToken } = this.model.config;
    const rules = {
      root: new Prefix(startToken),
      endToken,
      maxNewTokens: this.newTokens,
      repetitionPenalty: recipe.repetitionPenalty,
      loops: (prefix: Prefix) => recipe.stopLoops && prefix.length % loopCheckEvery === 0 && this.loops(prefix),
    };
    return pieces.map((piece) => startSearch(recipe, piece, rules, seed, this.text));
  }

  private loops(prefix: Prefix): boolean {
    return endsInRepeats(prefix) && isLooping(this.model.tokenizer.decode(prefix.tokens()), this.text);
  }

  private draw({ prefix, stopped }: Hypothesis, { search }: Piece): Draw {
    const text = this.model.tokenizer.decode(prefix.tokens()).trim();
    return {
      text,
      logProb: prefix.logProb,
      tokens: prefix.length,
      from: nameOf(this.request.recipe.searches[search]),
      ...(stopped && { stopped }),
    };
  }
}

/** Whether the last tokens are four copies of one run: a quick test that spares most hypotheses the real one. */
function endsInRepeats({ history: tokens, length }: Prefix): boolean {
  const last = length - 1;
  for (let period = 1; 4 * period <= length; period++) {
    let same = 0;
    while (same < 3 * period && tokens[last - same] === tokens[last - same - period]) same++;
    if (same === 3 * period) return true;
  }
  return false;
}
