import { expect, test } from 'vitest';
import { numberAgreement } from './numbers.js';

test.each([
  ['a-na', 'to', 1],
  ['1.3333 ma-na 5 GÍN', '5 shekels and 1 ⅓ minas', 1],
  ['2 ½ ma-na', '2 minas', 0],
  ['3 TÚG 3 GÍN', '3 textiles', 2 / 3],
  ['TÚG', '3 textiles', 0],
])('%s and %s agree by %d', (source, translation, share) => {
  expect(numberAgreement(source, translation)).toBe(share);
});
