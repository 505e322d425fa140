import { expect, test } from 'vitest';
import { numbersIn } from './figures.js';

test.each([
  ['2 ½ ma-na 10 GÍN', [2.5, 10]],
  ['2½, 2 1/2, 2.5 or 2,5', [2.5, 2.5, 2.5, 2.5]],
  ['¼ and 3/4', [0.25, 0.75]],
  ['1,000 or 1.000 or 12,500.25', [1000, 1000, 12500.25]],
  ['0.125 and 1.2500', [0.125, 1.25]],
  ['SIG5 qí-bi4-ma il₅ Puzur44', []],
  ['on 3/4/1990, lines 5-7.', [3, 4, 5, 7, 1990]],
  ['在2019年', [2019]],
])('reads the numbers of %s', (text, numbers) => {
  expect(numbersIn(text)).toEqual(numbers);
});
