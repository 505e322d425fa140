import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { host } from '#onnx';
import { KvCache } from './cache.js';

const [heads, dKv, capacity] = [3, 128, 20];

test('slots keep what they hold as they grow, while the cache is tightened and loosened', async () => {
  const steps = fc.array(fc.boolean(), { minLength: 1, maxLength: capacity });
  await fc.assert(
    fc.property(steps, (restarts) => {
      const cache = new KvCache(host(), { type: 'int8', layers: 1, heads, dKv });
      cache.resize(2, capacity);
      const bytes = cache.blocks[1].content();
      const slots = [[], []];
      for (const [step, restart] of restarts.entries()) {
        if (restart) slots[step % 2] = [];
        cache.tighten(slots);
        expect(cache.positions - slots[0].length <= 4 || slots[0].length !== slots[1].length).toBe(true);
        slots.forEach((held, slot) => {
          held.push(step);
          for (let head = slot * heads; head < (slot + 1) * heads; head++) {
            const at = (position) => (head * cache.positions + position + 1) * dKv - 1;
            bytes[at(held.length - 1)] = 10 * step + head;
            expect(held.map((_, position) => bytes[at(position)])).toEqual(held.map((step) => 10 * step + head));
          }
        });
      }
      cache.free();
    }),
  );
});
