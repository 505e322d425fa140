import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { presetNames, presets } from './presets.js';

const { plain, akkadian } = presets;
const trimmed = (segments) => segments.map((segment) => segment.trim());

describe.each(presetNames)('splitting with %s', (name) => {
  const { split } = presets[name];
  const piece = fc.oneof(
    fc.constantFrom(' ', '. ', 'IGI ', '2 ', 'DUMU ', 'a-na', '\n'),
    fc.string({ unit: 'binary' }),
  );
  const rows = fc.array(piece, { size: 'medium' }).map((pieces) => pieces.join(''));
  const sizes = fc.integer({ min: 4, max: 80 });

  it('gives parts of the row, in order, that join to it again', async () => {
    const unspaced = (text) => text.replaceAll(' ', '');
    await fc.assert(
      fc.property(rows, sizes, (row, maxBytes) => {
        const segments = split(row, maxBytes).map((source) => ({ source, translation: source }));
        fc.pre(segments.some(({ source }) => source !== ''));
        expect(unspaced(plain.join(segments, row))).toBe(unspaced(row));
        expect(segments.every(({ source }) => source.isWellFormed())).toBe(true);
      }),
    );
  });

  it.runIf(split !== plain.split)('keeps each segment within the size, and a row that fits whole', async () => {
    await fc.assert(
      fc.property(rows, sizes, (row, maxBytes) => {
        expect(split(row, maxBytes).filter((text) => Buffer.byteLength(text) > maxBytes)).toEqual([]);
        expect(split(row, Buffer.byteLength(row))).toEqual([row]);
      }),
    );
  });
});

describe('a tablet', () => {
  const loan = [
    '3 ma-na 0.5 GÍN KÙ.BABBAR i-ṣé-er ku-ku-a DUMU a-gu-a be-lá-nu-um i-šu',
    'iš-tù ḫa-muš-tim ša da-da-a a-na 6 ḫa-am-ša-tim i-ša-qal',
    'šu-ma lá iš-qú-ul 2 GÍN.TA ṣí-ib-tám ú-ṣa-áb',
    'IGI zu-zu DUMU i-ku-a IGI bu-zi DUMU a-da-da',
  ];

  it('is cut where its formulas end, in either notation', () => {
    for (const clauses of [loan, loan.map(presets['akkadian-starter'].normalize)]) {
      expect(trimmed(akkadian.split(clauses.join(' '), 160))).toEqual(clauses);
    }
  });

  it('keeps a condition with its consequence', () => {
    const condition = 'šu-ma i-na u4-me-šu ma-al-ú-tim lá iš-qú-ul 2.5 GÍN.TA i-na ITU.KAM a-na 1 ma-na-im ú-ṣa-áb';
    expect(trimmed(akkadian.split(loan.with(2, condition).join(' '), 160))).toContain(condition);
  });

  it.each([
    '1(u) 5(disz) _gin2 ku3-babbar ki_',
    '2 GÚ 10 1/2 ma-na LÁ 3 GÍN AN.NA',
    'ku-ku-a DUMU a-gu-a',
    '(3 broken lines) x x',
    '<<i-šu šu-ma>>',
  ])('is never cut inside %s', (unit) => {
    for (let maxBytes = 44; maxBytes < 90; maxBytes++) {
      const segments = akkadian.split(`${unit} ku-ta-nu `.repeat(6), maxBytes);
      expect(segments.flatMap((segment) => segment.split(unit).slice(1))).toHaveLength(6);
    }
  });

  it('needs no model for a segment that is only a gap', () => {
    for (const { verbatim, normalize } of [akkadian, presets['akkadian-starter']]) {
      expect(['[x x] …', '', 'a-x'].map((text) => verbatim(normalize(text)))).toEqual(['<gap>', '', undefined]);
    }
  });

  it('has one gap where translations meet at gaps', () => {
    expect(akkadian.join(['He paid <gap>', '<gap>', '<gap> tin.'].map((translation) => ({ translation })))).toBe(
      'He paid <gap> tin.',
    );
  });
});
