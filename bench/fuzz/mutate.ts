import { createHash } from 'node:crypto';

const maxBytes = 1 << 18;
const commonTokens = [
  '\n',
  '\r',
  '\0',
  ' ',
  '-1',
  '1e999',
  '99999999999999999999',
  '__proto__',
  '\uFEFF',
  '\u0301',
  '𒀭',
];
const edgeBytes = [0, 1, 0x7f, 0x80, 0xff];

/** A whole number below its argument, from a stream that the seed fixes. */
function randomOf(seed: number): (below: number) => number {
  let count = 0;
  return (below) => createHash('sha1').update(`${seed} ${count++}`).digest().readUInt32LE() % Math.max(1, below);
}

/** One of the samples, with one to four changes. */
export function mutate(samples: Buffer[], tokens: string[], seed: number): Buffer {
  const random = randomOf(seed);
  const pick = <T>(items: T[]) => items[random(items.length)];
  const pieceOf = (bytes: Buffer) => bytes.subarray(random(bytes.length)).subarray(0, 1 + random(40));
  const token = () => Buffer.from(pick(tokens.length > 0 && random(3) > 0 ? tokens : commonTokens));
  // Long repeats find quadratic time and deep recursion. They are slow to run, so most repeats are short.
  const repeated = (piece: Buffer) => Buffer.alloc(piece.length * (2 + random(random(10) ? 20 : 30_000)), piece);

  let input = pick(samples);
  for (let changes = 1 + random(4); changes > 0; changes--) {
    const at = random(input.length + 1);
    const [removed, inserted] = pick<() => [number, Buffer]>([
      () => [1, Buffer.of((input[at] ?? 0) ^ (1 << random(8)))],
      () => [1, Buffer.of(pick(edgeBytes))],
      () => [1 + random(16), Buffer.of()],
      () => [random(4) ? 1 : input.length, Buffer.of()],
      () => [0, token()],
      () => [random(8), token()],
      () => [0, pieceOf(pick(samples))],
      () => [0, repeated(random(2) ? token() : pieceOf(input))],
    ])();
    input = Buffer.concat([input.subarray(0, at), inserted, input.subarray(at + removed)]).subarray(0, maxBytes);
  }
  return input;
}
