import { maxSourceTokens, type ModelSpec, resolvePair, type Tokenizer } from '#checkpoint';
import type { GenerateRequest, RateRequest } from '#schemas';
import { newTokenLimit } from '#search';
import type { Source } from './schedule/task.js';

/** Turns a request's texts into the plain data that the engine runs. */
export class SourceReader {
  private readonly banned: Set<number>;
  private bannedOrDropped?: Set<number>;

  constructor(
    private readonly spec: ModelSpec,
    private readonly tokenizer: Tokenizer,
  ) {
    this.banned = new Set(spec.bannedSequences.filter(({ length }) => length === 1).flat());
  }

  sourcesOf(request: GenerateRequest): Source[] {
    const { spec, tokenizer } = this;
    const { languages } = tokenizer;
    const pair = resolvePair(languages, request, 'The model');
    const forced = languages?.forcesTarget ? [languages.to!.get(pair.to!)!] : spec.forcedTokens;
    const banned = request.banUnknown ? this.withDropped() : this.banned;
    const positions = spec.positions.type === 'absolute' ? spec.positions.count : Infinity;
    const promptTokens = tokenizer.encode(request.prefix, pair).length;
    return request.sources.map((text) => {
      const tokens = tokenizer.encode(request.prefix + text, pair);
      const own = Math.max(0, tokens.length - promptTokens);
      const newTokens = Math.min(forced.length + newTokenLimit(request.recipe, own), positions);
      return { text, tokens, forced, banned, newTokens, steps: own + 1 };
    });
  }

  /** Sources with the targets to rate, and no bans. */
  ratedSourcesOf({ pairs, ...request }: RateRequest, recipe: GenerateRequest['recipe']): Source[] {
    const { spec, tokenizer } = this;
    const pair = resolvePair(tokenizer.languages, request, 'The model');
    const banned = new Set<number>();
    return this.sourcesOf({ ...request, recipe, seed: 0, sources: pairs.map(({ source }) => source) }).map(
      (source, i) => {
        const { forced } = source;
        const targets = pairs[i].targets.map((text) => {
          const tokens = tokenizer.encodeTarget(text, pair);
          const start = forced.every((token, at) => tokens[at] === token) ? forced.length : 0;
          // A text that spells the end token would otherwise be rated only up to there.
          return [
            ...tokens.slice(start, tokens.lastIndexOf(spec.endToken)).filter((token) => token !== spec.endToken),
            spec.endToken,
          ];
        });
        const steps = targets.reduce((most, { length }) => Math.max(most, length), 1);
        return { ...source, banned, targets, steps, newTokens: forced.length + steps };
      },
    );
  }

  /** Why the model cannot take a source, if it cannot. */
  faultOf({ tokens, forced, targets, newTokens }: Source): string | undefined {
    const most = maxSourceTokens(this.spec);
    if (tokens.length > most) return `the source has ${tokens.length} tokens, and the model takes at most ${most}`;
    if (targets && newTokens > most)
      return `the translation has ${newTokens} tokens, and the model takes at most ${most}`;
    const stray = [...tokens, ...forced, ...(targets?.flat() ?? [])].find((token) => token >= this.spec.vocabSize);
    return stray === undefined ? undefined : `the tokenizer gave token ${stray}, which the model's weights lack`;
  }

  private withDropped(): Set<number> {
    const { spec, tokenizer, banned } = this;
    const isBanned = (token: number) => banned.has(token) || (token !== spec.endToken && tokenizer.drops(token));
    return (this.bannedOrDropped ??= new Set([...Array(spec.vocabSize).keys()].filter(isBanned)));
  }
}
