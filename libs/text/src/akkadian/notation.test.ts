import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { cutLoop, normalizeAkkadian, normalizeStarter, tidyTranslation } from './notation.js';

describe('the final notation', () => {
  it.each([
    ['ḫu-bu-ul PUZUR₄-Ḫa-ar il₅-qé', 'hu-bu-ul PUZUR4-Ha-ar il5-qé'],
    ['ni-zu-azₓ x', 'ni-zu-azx <gap>'],
    ['IGI xx [x] … (2 broken lines) <big_gap> DUMU', 'IGI <gap> DUMU'],
    ['IGI . . . DUMU (break)', 'IGI <gap> DUMU <gap>'],
    ['ta-x-x-ma i[x]', 'ta-<gap>-ma i<gap>'],
    ['ta-x x-tim', 'ta-<gap> <gap>-tim'],
    ['qi2-bi-ma ar₂-ku U3 TUG2ku-ta-nu rik₁₃', 'qí-bi-ma ár-ku Ù TÚGku-ta-nu rik13'],
    ['u3 ITU.2.KAM 3 ma-na', 'ù ITU.2.KAM 3 ma-na'],
    ['URUDUku3 Szu2 (d)EN.LIL2', 'URUDUkù Šú {d}EN.LÍL'],
    ['⌈ṭup⌉-[pu-um]! lá(?) <ta>-dí-in', 'ṭup-pu-um lá ta-dí-in'],
    ['um-me-/a-nim / i-na:É', 'um-me-a-nim i-na É'],
    ['i-<<na>>-dí-in lá-<<ma>> ú-<<ša ki>>-ma', 'i-dí-in lá ú ma'],
    ['(TÚG)ra-qá-tim a-lim(ki) KU3.B. KÙ.BI', 'TÚGra-qá-tim a-lim{ki} KÙ.BABBAR KÙ.BI'],
    ['0.25 4.8333 5/8 7 3/4 0.1666', '¼ 4 ⅚ ⅝ 7 ¾ ⅙'],
    ['1.3 0.33 2/7 4/3 1 / 3 1:30 1.5.2 12', '1.3 0.33 2/7 4/3 1 / 3 1:30 1.5.2 12'],
    ['1[0] [2].5 SIG5/2 GÍN', '10 2 ½ SIG5 2 GÍN'],
    ['t,up-pu-um SZU.NIGIN2 i-s,e2-er', 'ṭup-pu-um ŠU.NÍGIN i-ṣé-er'],
    ['{ki\u00A0a-\u200Bna\n', '{ki a-na'],
  ])('writes %s as %s', (raw, expected) => {
    expect(normalizeAkkadian(raw)).toBe(expected);
  });
});

describe('the starter notation', () => {
  it.each([
    ['a-na x É … IGI x (large break) [...]', 'a-na <gap> E2 <big_gap> IGI <big_gap>'],
    ['qí-bi₄-ma TÚGku-ta-nu KÙ.B.', 'qi2-bi4-ma TUG2ku-ta-nu KU3.BABBAR'],
    ['0.33333 ma-na (d)IM', '0.33333 ma-na (d)IM'],
  ])('writes %s as %s', (raw, expected) => {
    expect(normalizeStarter(raw)).toBe(expected);
  });
});

describe('a translation', () => {
  it.each([
    ['“ḫuraṣānum owes 1/3 mina”', '"Huraṣānum owes ⅓ mina"'],
    ['I gave you(pl.)the tin (fem. plur.) (?); not (all).', 'I gave you the tin; not (all).'],
    ['Month X: [...] x boxes [of tax] <big_gap>', 'Month X: <gap> boxes [of tax] <gap>'],
    ['<gap> and so', '<gap> and so'],
    ['Seal of A, seal of A, seal of A.', 'Seal of A, seal of A, seal of A.'],
    ['1 / 4 mina and 1 1 /2 shekels', '¼ mina and 1 ½ shekels'],
    ['1 donkey, 1 donkey, 1 donkey, 1 donkey.', '1 donkey, 1 donkey, 1 donkey, 1 donkey.'],
  ])('%s is tidied to %s', (raw, expected) => {
    expect(tidyTranslation(raw)).toBe(expected);
  });

  it('has a loop cut to one copy when a model wrote it', () => {
    expect(cutLoop('Send the tin, the tin, the tin, the tin, the tin to me.', '')).toBe('Send the tin to me.');
  });

  it('keeps a repeat that its source has', () => {
    const text = 'Seal of <gap>, seal of <gap>, seal of <gap>, seal of <gap>.';
    expect(cutLoop(text, 'KIŠIB x KIŠIB x KIŠIB x KIŠIB x')).toBe(text);
  });
});

const marks = 'a na pá Ù TÚG ḫu sz s, x ₓ ₂ 2 3 1/3 0.5 . … - - [ ] < > << >> ( ) (d) (pl.) <gap> ! / : KÙ.B.';
const messy = fc
  .array(fc.constantFrom(' ', ' ', ...marks.split(' ')), { maxLength: 14 })
  .map((parts) => parts.join(''));

describe.each([
  ['final', normalizeAkkadian],
  ['starter', normalizeStarter],
  ['translation', tidyTranslation],
])('the %s notation', (_, rewrite) => {
  it('is idempotent, and the same for composed and decomposed letters', async () => {
    await fc.assert(
      fc.property(messy, (text) => {
        const once = rewrite(text);
        expect([rewrite(once), rewrite(text.normalize('NFD'))]).toEqual([once, once]);
      }),
      { numRuns: 2000 },
    );
  });

  it('never joins two words', async () => {
    const word = fc.constantFrom('a-na', '[i]-dí', 'ta-x', 'x-ma', '…-ni', 'lá!', 'ú-<<ma>>', '{d}IM', 'be-[...]');
    await fc.assert(
      fc.property(fc.array(word, { minLength: 1 }), (words) => {
        expect(rewrite(words.join(' ')).split(' ')).toHaveLength(words.length);
      }),
    );
  });
});
