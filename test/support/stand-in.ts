import { createHash } from 'node:crypto';
import type { Draw, GenerateRequest, Generator, Outcome } from '#schemas';
import type { PinnedModel } from '#checkpoint';

export const standInModel = (name = 'stand-in', parameters = 1e6): PinnedModel => ({
  name,
  id: `/models/${name}`,
  digest: createHash('sha256').update(name).digest('hex'),
  parameters,
  maxSourceBytes: 1000,
});

/** Three draws that depend on the prompt, the source and the seed alone. The source in capitals wins. */
export function standInDraws(source: string, { prefix, seed }: Pick<GenerateRequest, 'prefix' | 'seed'>): Draw[] {
  const upper = `${prefix}${source}`.toUpperCase();
  return [
    { text: `${source} ${seed}`, logProb: -3, tokens: 10, from: 'beam' },
    { text: upper, logProb: -1, tokens: 10, from: 'sample@1' },
    { text: upper, logProb: -1, tokens: 10, from: 'sample@1' },
  ];
}

interface Behaviour {
  /** Runs first in each call, and may wait or throw. */
  before?: (request: GenerateRequest) => unknown;
  /** Replaces the outcome of a source. */
  outcome?: (source: string) => object | undefined;
}

/** A deterministic generator with no model, which records what it was asked. */
export class StandIn implements Generator {
  readonly requests: GenerateRequest[] = [];
  readonly rated = [];
  closed = false;

  constructor(private readonly behaviour: Behaviour = {}) {}

  get sources(): string[] {
    return this.requests.flatMap(({ sources }) => sources);
  }

  async generate(request: GenerateRequest): Promise<Outcome[]> {
    this.requests.push(request);
    await this.behaviour.before?.(request);
    request.signal?.throwIfAborted();
    return request.sources.map((source, index) => {
      request.onSource?.(index);
      return this.behaviour.outcome?.(source) ?? { draws: standInDraws(source, request) };
    });
  }

  /** Texts in lower case are the likelier. */
  async rate({ pairs }) {
    this.rated.push(...pairs);
    return pairs.map(({ targets }) =>
      targets.map((text) => ({ logProb: -1 - (text.match(/\p{Lu}/gu)?.length ?? 0), tokens: 2 })),
    );
  }

  /** It reads every text as it is, a token for each word. */
  async roundTrip(texts: string[]) {
    return texts.map((text) => ({ text, tokens: text.split(' ').length }));
  }

  async close(): Promise<void> {
    this.closed = true;
  }
}
