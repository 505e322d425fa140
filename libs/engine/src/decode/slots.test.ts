import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { Prefix } from '#search';
import { Slots } from './slots.js';

test("after its moves, every row's slot holds exactly its own history", async () => {
  const forks = fc.array(fc.array(fc.nat(2), { minLength: 1, maxLength: 12 }), { maxLength: 12 });
  await fc.assert(
    fc.property(forks, (steps) => {
      const slots = new Slots();
      const cache = [];
      const history = (prefix) => (prefix.parent ? [...history(prefix.parent), prefix.parent] : []);
      let groups = [];
      for (const children of steps) {
        let next = 0;
        const fork = (prefix) =>
          Array.from({ length: children[next++ % children.length] }, (_, t) => prefix.extend(t, 0));
        groups = [...groups.map((group) => group.flatMap(fork).slice(0, 6)), [new Prefix(0)]];
        const { rows, moves } = slots.assign(groups);
        expect(moves.filter(({ from }) => moves.some(({ to }) => to === from))).toEqual([]);
        for (const { from, to, start, end } of moves)
          for (let i = start; i < end; i++) (cache[to] ??= [])[i] = cache[from][i];
        rows.forEach((prefix, slot) => {
          expect(history(prefix).every((node, i) => cache[slot][i] === node)).toBe(true);
          (cache[slot] ??= [])[prefix.length] = prefix;
        });
      }
    }),
  );
});

test('a fork copies only the positions that differ', () => {
  const slots = new Slots();
  const root = new Prefix(0);
  const trunk = root.extend(5, 0);
  const [a, b] = [6, 7].map((token) => trunk.extend(token, 0));
  for (const group of [[root], [trunk], [a, b]]) slots.assign([group]);
  expect(slots.assign([[a.extend(8, 0), a.extend(9, 0)]]).moves).toEqual([{ from: 0, to: 1, start: 2, end: 3 }]);
});
