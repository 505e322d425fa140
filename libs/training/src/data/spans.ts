// Span corruption (Raffel et al., 2020): runs of a text are replaced by sentinels, and the target gives each run after its sentinel.
import type { Example } from '#trainer';

const maskedShare = 0.15;

/** `sentinels` are tokens that no text has. The last token of the source, which ends it, is never masked. */
export function spanMasker(sentinels: number[], meanLength: number, endToken: number) {
  return ({ source: tokens }: Example, random: (n: number) => number): Example => {
    const length = tokens.length - 1;
    const spans = Math.min(sentinels.length, Math.max(1, Math.round((length * maskedShare) / meanLength)));
    const [source, target]: number[][] = [[], []];
    const copy = (to: number[], from: number, end: number) => {
      for (let i = from; i < end; i++) to.push(tokens[i]);
    };
    // Each span lies somewhere in a stretch of its own, so that no two overlap.
    for (let span = 0; span < spans; span++) {
      const [from, end] = [span, span + 1].map((i) => Math.floor((i * length) / spans));
      const size = Math.min(end - from, Math.max(1, Math.round(2 * random(2 * span) * maskedShare * (end - from))));
      const start = from + Math.floor(random(2 * span + 1) * (end - from - size + 1));
      copy(source, from, start);
      source.push(sentinels[span]);
      copy(source, start + size, end);
      target.push(sentinels[span]);
      copy(target, start, start + size);
    }
    return { source: [...source, tokens[length]], target: [...target, endToken] };
  };
}
