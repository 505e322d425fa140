import { expect, test } from 'vitest';
import { joinSides } from './join.js';

/** Rows are written `id:translation`, or as the translation alone in a side without ids. */
function side(name, rows) {
  const parsed = rows.split(' ').map((row, i) => (row.includes(':') ? row : `${i}:${row}`).split(':'));
  return { name, hasIds: rows.includes(':'), rows: parsed.map(([id, translation]) => ({ id, translation })) };
}

test.each([
  ['by id', ['x:a y:b', 'y:B x:A'], 'x y', ['a b', 'A B']],
  ['by occurrence where ids repeat', ['x:a y:b x:c', 'y:B x:A x:C'], 'x y x', ['a b c', 'A B C']],
  ['by position when a side has no ids', ['y:a x:b', 'A B'], 'y x', ['a b', 'A B']],
  ['references by id when the output has none', ['a b', 'x:A y:B', 'y:2 x:1'], 'x y', ['a b', 'A B', '1 2']],
])('joins %s', (_, sides, ids, texts) => {
  expect(joinSides(sides.map((rows) => side('file', rows)))).toEqual({
    ids: ids.split(' '),
    texts: texts.map((row) => row.split(' ')),
  });
});

test.each([
  ['a b c', 'A', 'out has 3 rows and ref has 1 row.'],
  ['a b c', 'x:A', 'out has 3 rows and ref has 1 row.'],
  ['x:a y:b z:c', 'x:A', '"y" is in out but not in ref (out has 3 rows, ref has 1 row)'],
  ['x:a', 'x:A y:B', '"y" is in ref but not in out'],
  ['x:a x:b y:c', 'x:A y:B y:C', '"x" is 2 times in out but only 1 in ref'],
])('refuses %s against %s', (output, reference, message) => {
  expect(() => joinSides([side('out', output), side('ref', reference)])).toThrow(message);
});
