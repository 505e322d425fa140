import { detokenize, type ModelSpec, type Spelling } from '#checkpoint';
import type { Draw } from '#schemas';
import {
  banSequences,
  banTokens,
  nameOf,
  penaliseRepeats,
  Prefix,
  type Search,
  startRating,
  startSearch,
} from '#search';
import { isLooping } from '#text';
import type { SearchTask } from '../schedule/task.js';
import type { SearchSettings } from './orders.js';

const loopCheckEvery = 4;

/** A task's searches while a lane runs them. */
export class RunningTask {
  readonly searches: Search[];
  /** The prefixes that the decoder must read before the searches start. */
  readonly forcedPrefixes: Prefix[] = [];
  position = 0;
  error?: string;

  constructor(
    readonly task: SearchTask,
    private readonly settings: SearchSettings,
    { startToken, endToken, padToken, bannedSequences }: ModelSpec,
    private readonly spelling: Spelling,
  ) {
    const { text, forced, banned, targets, newTokens: maxLength } = task.source;
    const { repetitionPenalty, minNewTokens, stopLoops } = settings.recipe;
    let start = new Prefix(startToken);
    for (const token of forced) {
      this.forcedPrefixes.push(start);
      start = start.extend(token, 0);
    }
    const sequences = bannedSequences.filter(({ length }) => length > 1);
    const processors = [
      ...(sequences.length === 0 ? [] : [banSequences(sequences)]),
      ...(repetitionPenalty === 1 ? [] : [penaliseRepeats(repetitionPenalty)]),
      ...(minNewTokens === 0 ? [] : [banTokens([endToken], start.length + minNewTokens)]),
    ];
    const loops = (prefix: Prefix) =>
      stopLoops &&
      prefix.length % loopCheckEvery === 0 &&
      endsInRepeats(prefix) &&
      isLooping(detokenize(spelling, prefix.tokens()), text);
    const rules = { start, endToken, padToken, maxLength, repetitionPenalty, processors, banned, loops };
    this.searches = task.parts.map((part) =>
      targets
        ? startRating(targets.slice(part.first, part.first + part.width), rules)
        : startSearch(settings.recipe, part, rules, settings.seed, text),
    );
  }

  /** The most rows that it may still need. It is finished at 0. */
  get width(): number {
    return this.error ? 0 : this.searches.reduce((sum, { width }) => sum + width, 0);
  }

  draws(): Draw[] {
    const { parts, source } = this.task;
    return this.searches.flatMap((search, i) =>
      search.results().map(({ prefix, stopped }) => ({
        text: detokenize(this.spelling, prefix.tokens()).trim(),
        logProb: prefix.logProb,
        tokens: prefix.length - source.forced.length,
        from: nameOf(this.settings.recipe.searches[parts[i].search]),
        ...(stopped && { stopped }),
      })),
    );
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
