import { BeamSearch } from './beam.js';
import { Paths } from './paths.js';
import type { Prefix } from './prefix.js';
import { randomFor } from './random.js';
import { type Generation, recipeLimits, type SearchOptions, widthOf } from './options.js';
import type { Rules, Search } from './search.js';

/** One of a recipe's searches, or some of its samples, from the `first` on. */
export interface SearchPart {
  search: number;
  first: number;
  width: number;
}

/** Where the round of searches that starts at `from` ends: at the next search with `unlessAgreed`. */
export function endOfRound({ searches }: Generation, from: number): number {
  const next = searches.findIndex(({ unlessAgreed }, i) => i > from && unlessAgreed !== undefined);
  return next < 0 ? searches.length : next;
}

/** Divides a round's searches into sets at most `most` wide, in order. Only a beam search cannot be divided. */
export function divide(recipe: Generation, from: number, most: number): SearchPart[][] {
  const sets: SearchPart[][] = [];
  let room = 0;
  for (let search = from; search < endOfRound(recipe, from); search++) {
    const options = recipe.searches[search];
    const all = widthOf([options]);
    const step = options.type === 'sample' ? most : all;
    for (let first = 0; first < all; first += step) {
      const width = Math.min(step, all - first);
      if (width > room) {
        sets.push([]);
        room = most;
      }
      sets[sets.length - 1].push({ search, first, width });
      room -= width;
    }
  }
  return sets;
}

/** A sample's random numbers come from the seed, the source, the search and the sample's index, and nothing else. */
export function startSearch(recipe: Generation, part: SearchPart, rules: Rules, seed: number, source: string): Search {
  const options = recipe.searches[part.search];
  switch (options.type) {
    case 'greedy':
      return new Paths(1, rules, (prefix) => ({ type: 'best', prefix, rules, k: 1, penalise: 'logits' }));
    case 'beam':
      return new BeamSearch(options, rules);
    case 'sample': {
      const random = randomFor([seed, source, part.search]);
      return new Paths(part.width, rules, (prefix, index) => {
        const sample = part.first + index;
        const n = 2 * prefix.length;
        return { type: 'sample', prefix, rules, options, uniforms: [random(sample, n), random(sample, n + 1)] };
      });
    }
  }
}

/** Follows given targets, each up to its end token, so that the hypotheses have the model's log-probabilities of them. */
export function startRating(targets: number[][], rules: Rules): Search {
  const tokenAfter = ({ length }: Prefix, index: number) => targets[index][length - rules.start.length];
  return new Paths(targets.length, rules, (prefix, i) => ({
    type: 'given',
    prefix,
    rules,
    token: tokenAfter(prefix, i),
  }));
}

/** What a candidate's `from` calls a search. */
export function nameOf(options: SearchOptions): string {
  if (options.type === 'sample') return `sample@${options.temperature}`;
  return options.type === 'beam' && options.groups > 1 ? 'diverse-beam' : options.type;
}

/** A source's limit on new tokens. It comes from that source alone, never from its neighbours. */
export function newTokenLimit(recipe: Generation, sourceTokens: number): number {
  return recipe.maxNewTokens ?? Math.max(recipe.minNewTokens, Math.min(3 * sourceTokens + 64, recipeLimits.newTokens));
}
