import { createHash } from 'node:crypto';

/** The `n`th number of the `stream`th stream, strictly between 0 and 1 even in float32. */
export type Random = (stream: number, n: number) => number;

function mix(x: number): number {
  x = Math.imul(x ^ (x >>> 16), 0x85ebca6b);
  x = Math.imul(x ^ (x >>> 13), 0xc2b2ae35);
  return x ^ (x >>> 16);
}

/** Numbers that are a function of the key and their own index, so no draw depends on what else is being drawn. */
export function randomFor(key: unknown): Random {
  const digest = createHash('sha256').update(JSON.stringify(key)).digest();
  const [a, b, c] = [0, 4, 8].map((offset) => digest.readInt32LE(offset));
  return (stream, n) => ((mix(mix(mix(a + stream) ^ mix(b + n)) + c) >>> 10) + 0.5) / 2 ** 22;
}
