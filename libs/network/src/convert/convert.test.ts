import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { scratchFolder, tinyCheckpoint } from '../../../../test/support/checkpoints.js';
import { pinModel } from '#checkpoint';
import { bucketOf } from '../graph/buckets.js';
import { convertModel } from './convert.js';
import { rotate } from './hadamard.js';
import { narrow } from './narrow.js';
import { quantise } from './quantise.js';
import { WeightFile } from './weight-file.js';

const vectors = fc.float32Array({ min: -100, max: 100, noNaN: true, minLength: 64, maxLength: 64 });

test('two conversions at once leave one whole model, which is then reused', async () => {
  vi.stubEnv('KARUM_CACHE', scratchFolder());
  const model = await pinModel({ name: 'tiny', id: tinyCheckpoint() });
  const [first, second] = await Promise.all([convertModel(model, 'int8'), convertModel(model, 'int8')]);
  expect(second.weights).toBe(first.weights);
  expect(readdirSync(dirname(dirname(first.weights)))).toHaveLength(1);
  const written = statSync(first.weights).mtimeMs;
  expect(statSync((await convertModel(model, 'int8')).weights).mtimeMs).toBe(written);
});

test('a quantised weight is within half a step of the real one', async () => {
  await fc.assert(
    fc.property(vectors, (values) => {
      const scales = new Float32Array(4);
      const turned = quantise([values.subarray(0, 16), values.subarray(16)], 16, scales);
      values.forEach((value, i) => {
        const [output, input] = [i >> 4, i & 15];
        expect(Math.abs(turned[input * 4 + output] * scales[output] - value)).toBeLessThanOrEqual(
          0.501 * scales[output] + 1e-30,
        );
      });
    }),
  );
});

test('the products of two neighbouring weights fit in 16 bits, whatever bytes they meet', async () => {
  await fc.assert(
    fc.property(vectors, (values) => {
      const weights = quantise([values], 64, new Float32Array(1));
      for (let i = 0; i < 64; i += 2) expect(255 * Math.abs(weights[i] + weights[i + 1])).toBeLessThan(2 ** 15);
    }),
  );
});

test('rotating both sides keeps their product', async () => {
  const dot = (a, b) => a.reduce((sum, value, i) => sum + value * b[i], 0);
  await fc.assert(
    fc.property(vectors, vectors, (a, b) => {
      expect(dot(rotate(a.slice(), 32), rotate(b.slice(), 32))).toBeCloseTo(dot(a, b), 1);
    }),
  );
});

test.each([
  [1, 0x3c00, 0x3f80],
  [-2.5, 0xc100, 0xc020],
  [0.1, 0x2e66, 0x3dcd],
  [1 + 2 ** -11, 0x3c00, 0x3f80],
  [1 + 3 * 2 ** -11, 0x3c02, 0x3f80],
  [65504, 0x7bff, 0x4780],
  [1e6, 0x7c00, 0x4974],
  [2 ** -24, 0x0001, 0x3380],
  [0, 0, 0],
])('%f narrows to the nearest float16 and bfloat16', (value, float16, bfloat16) => {
  expect(['float16', 'bfloat16'].map((type) => narrow(Float32Array.of(value), type)[0])).toEqual([float16, bfloat16]);
});

test.each([
  ['encoder', 8, [8, 12, 16, 23, 32, 46, 64, 91]],
  ['decoder', 16, [16, 19, 21, 24, 27, 31, 35, 40, 46, 52, 59, 67, 77, 87, 99, 113]],
])("the %s's wide buckets start where T5's do", (stack, exact, starts) => {
  const bucket = (distance) => bucketOf(-distance, stack, { buckets: 32, maxDistance: 128 });
  expect([...Array(500).keys()].filter((d) => d >= exact && bucket(d) !== bucket(d - 1))).toEqual(starts);
});

test.each([
  ['overwritten', (path, original) => writeFileSync(path, Buffer.from(original).fill(0, original.length - 64))],
  ['overwritten and put back', (path, original) => writeFileSync(path, original)],
])('weights that are %s during conversion give an error, and nothing is cached', async (_, change) => {
  vi.stubEnv('KARUM_CACHE', scratchFolder());
  const id = tinyCheckpoint();
  const path = join(id, 'model.safetensors');
  const model = await pinModel({ name: 'tiny', id });
  const close = vi.spyOn(WeightFile.prototype, 'close').mockImplementationOnce(() => change(path, readFileSync(path)));
  await expect(convertModel(model, 'int8')).rejects.toThrow(/has changed since|was written to/);
  close.mockRestore();
  expect(readdirSync(join(process.env.KARUM_CACHE, 'graphs'))).toEqual([]);
});
