import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { HeldOut } from './held-out.js';
import { lettersOf } from './letters.js';

const debt = '2 ½ ma-na KÙ.BABBAR i-ṣé-er ha-na-nim {d}UTU-ba-ni i-šu';
const term = 'iš-tù ha-muš-tim ša ku-li-a a-na 9 ha-am-ša-tim i-ša-qal';
const threat = 'ṭup-pá-am a-na kà-ri-im ú-ba-al-ma a-wa-tí-šu i-da-bu-ub';
const witness = 'IGI bu-za-zu DUMU a-ta-a';
const letter = 'a-ma-kam ṣú-ba-tí-a dí-na-ma té-er-ta-ku-nu li-li-kam a-na-ku a-na bu-ru-uš-ha-dim a-lá-ak';
const tablet = [debt, term, threat, witness];

const heldOut = (...sources) => new HeldOut(sources.map((source) => ({ tablet: 'A', source })));
const overlapping = (set, ...parts) => set.overlapping(parts.map(lettersOf));

describe('a held-out set', () => {
  it.each([
    '2.5 ma-na KÙ.B. i-ṣé-er ḫa-na-nim (d)UTU-ba-ni i-šu',
    '2 1/2 ma-na KU3.BABBAR i-s,e2-er ha-na-nim {d}UTU-ba-ni i-szu',
    '2 ½ ma-[na KÙ].BABBAR i-ṣe₂-er ⸢ha⸣-na-nim! {d}UTU-ba-ni i-šu x x'.normalize('NFD'),
  ])('knows its text written as %s', (source) => {
    expect(overlapping(heldOut(debt), source)).toEqual([true]);
  });

  it('finds a sentence in a tablet, and a tablet round a sentence', () => {
    expect(overlapping(heldOut(tablet.join(' ')), term)).toEqual([true]);
    expect(overlapping(heldOut(term), `${letter} ${term}`)).toEqual([true]);
  });

  it('finds a sentence that lies across a cut, and spares the rest of that tablet', () => {
    const parts = [`${letter} iš-tù ha-muš-tim ša ku-li-a`, 'a-na 9 ha-am-ša-tim i-ša-qal', letter.repeat(3)];
    expect(overlapping(heldOut(term), ...parts)).toEqual([true, true, false]);
  });

  it('removes all of a copy, with its short lines and its own spellings', () => {
    const copy = ['KIŠIB a-ta-a', debt.replace('ha-na-nim', 'ha-na-ni-im'), term, threat, witness];
    expect(overlapping(heldOut(tablet.join(' ')), ...copy)).toEqual(copy.map(() => true));
  });

  it('removes a short formula only where it stands alone', () => {
    expect(overlapping(heldOut(witness), `${letter} ${witness}`)).toEqual([false]);
    expect(overlapping(heldOut(witness), letter, witness)).toEqual([false, true]);
    expect(overlapping(heldOut('<gap>', ''), letter, '<gap>')).toEqual([false, false]);
  });

  it('counts a formula once however often a list repeats it', () => {
    const list = Array.from({ length: 9 }, (_, i) => `${i} ma-na KÙ.BABBAR ṣa-ru-pá-am ${i}`).join(' ');
    expect(overlapping(heldOut(`ma-na KÙ.BABBAR ṣa-ru-pá-am ${letter}`), list)).toEqual([false]);
  });

  it('finds any stretch of 24 letters or more, however the held-out tablet is cut', async () => {
    const text = fc.stringMatching(/^[a-e]{60,200}$/);
    await fc.assert(
      fc.property(text, fc.nat(59), fc.nat(36), fc.integer({ min: 24, max: 200 }), (whole, cut, start, length) => {
        const set = heldOut(whole.slice(0, cut), whole.slice(cut));
        expect(set.overlapping([whole.slice(start, start + length)])).toEqual([true]);
      }),
    );
  });
});
