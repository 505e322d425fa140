import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { presetNames, presets } from './presets.js';

const { plain, akkadian, chinese } = presets;
const trimmed = (segments) => segments.map((segment) => segment.trim());

describe.each(presetNames)('splitting with %s', (name) => {
  const { split } = presets[name];

  it('loses nothing, and keeps each segment within the size', () => {
    const piece = fc.oneof(fc.constantFrom(' ', '. ', 'IGI ', '2 ', 'DUMU ', 'a-na'), fc.string({ unit: 'binary' }));
    fc.assert(
      fc.property(fc.array(piece, { size: 'medium' }), fc.integer({ min: 4, max: 80 }), (pieces, maxBytes) => {
        const segments = split(pieces.join(''), maxBytes);
        expect(segments.join('')).toBe(pieces.join(''));
        expect(segments.filter((text) => Buffer.byteLength(text) > maxBytes || !text.isWellFormed())).toEqual([]);
      }),
    );
  });

  it('leaves a row that fits whole', () => {
    const text = 'One. Two. i-šu šu-ma lá';
    expect(split(text, Buffer.byteLength(text))).toEqual([text]);
  });
});

describe('prose', () => {
  it('is cut into sentences, but not after a title or an initial', () => {
    expect(plain.split('Mr. J. Bell left. Did he pay? He did.', 30)).toEqual([
      'Mr. J. Bell left. ',
      'Did he pay? ',
      'He did.',
    ]);
  });

  it('is cut at a comma when a sentence is too long', () => {
    expect(trimmed(plain.split('When the caravan came, we sold all of the tin', 30))).toEqual([
      'When the caravan came,',
      'we sold all of the tin',
    ]);
  });

  it('of 50 kB is cut at every sentence', () => {
    const sentence = 'The wall fell down again. ';
    expect(plain.split(sentence.repeat(2000), plain.segmentBytes)).toEqual(Array(2000).fill(sentence));
  });

  it('in Chinese is cut and joined with no spaces', () => {
    const segments = chinese.split('牆倒了。他付了錢嗎？付了。', 20);
    expect(segments).toEqual(['牆倒了。', '他付了錢嗎？', '付了。']);
    expect(chinese.join(segments)).toBe('牆倒了。他付了錢嗎？付了。');
  });

  it('is only trimmed', () => {
    expect(plain.normalize(' Tu viens ?  Oui ! ')).toBe('Tu viens ?  Oui !');
    expect(plain.join(['Hi.', '', 'Bye.'])).toBe('Hi. Bye.');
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

  it.each(['2 GÚ 10 1/2 ma-na LÁ 3 GÍN AN.NA', 'ku-ku-a DUMU a-gu-a', '(3 broken lines) x x', '<<i-šu šu-ma>>'])(
    'is never cut inside %s',
    (unit) => {
      for (let maxBytes = 44; maxBytes < 90; maxBytes++) {
        const segments = akkadian.split(`${unit} ku-ta-nu `.repeat(6), maxBytes);
        expect(segments.flatMap((segment) => segment.split(unit).slice(1))).toHaveLength(6);
      }
    },
  );

  it('needs no model for a segment that is only a gap', () => {
    for (const { verbatim, normalize } of [akkadian, presets['akkadian-starter']]) {
      expect(['[x x] …', '', 'a-x'].map((text) => verbatim(normalize(text)))).toEqual(['<gap>', '', undefined]);
    }
  });

  it('has one gap where translations meet at gaps', () => {
    expect(akkadian.join(['He paid <gap>', '<gap>', '<gap> tin.'])).toBe('He paid <gap> tin.');
  });
});
