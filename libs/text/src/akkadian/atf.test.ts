import { expect, it } from 'vitest';
import { normalizeAkkadian } from './notation.js';

it.each([
  ['2(gesz2) 3(u) 4(disz) _tug2-hi-a_', '154 TÚG.HI.A'],
  ['[1(u)] 2(asz@c)# 1/3(disz) _ma-na an-na_', '12 ⅓ ma-na AN.NA'],
  ['2(disz) 1(u)', '2 10'],
  ['_kiszib3_ a-szur3-_{d}utu_-szi _dumu_ h,a-na#?-nim*', 'KIŠIB a-šùr-{d}UTU-ši DUMU ha-na-nim'],
  ['_ku3-[babbar x]_ {tug2}ku-ta-nu', 'KÙ.BABBAR <gap> TÚGku-ta-nu'],
])('reads %s', (atf, normalised) => {
  expect(normalizeAkkadian(atf)).toBe(normalised);
  expect(normalizeAkkadian(normalised)).toBe(normalised);
});

it('takes no numeral from the end of a long run of digits', () => {
  expect(normalizeAkkadian('123456(u)')).toContain('123456');
});
