import { describe, expect, it } from 'vitest';
import { joinInLayout } from './join.js';
import { splitProse } from './split.js';

describe('sentences', () => {
  it.each([
    'Mr. J. Bell left.|Did he pay?|He did.',
    'It weighs approx. 3.5 kg, as Dr. Oh et al. showed in Fig. 4.',
    'No.|No.|I said no.|Go home.',
    'She moved to the U.S.|Then she joined the U.S. Army.',
    '"Stop!" he said.|"Go home.|Now."|She went.',
    'He left.|20 others stayed.',
    'open the lid.|take out the filter.|rinse it',
    'Das war z. B. am 3. Oktober bzw. Freitag.|Gut.',
    'La Sra. Pérez vino.|¿Y tú?',
    'We went out.|Rain fell.',
    'See www.example.org/a.B?c=D. for it.|Run `make. Then` twice.',
    'यह है।|वह है।',
  ])('%s', (marked) => {
    expect(splitProse(marked.replaceAll('|', ' '), 400)).toEqual(marked.split('|'));
  });

  it('need no space in Chinese', () => {
    expect(splitProse('牆倒了。他說：「付了嗎？」付了。', 400)).toEqual(['牆倒了。', '他說：「付了嗎？」', '付了。']);
  });

  it('are found in a row of 50 kB', () => {
    const sentence = 'The wall fell down again.';
    expect(splitProse(`${sentence} `.repeat(2000), 400)).toEqual(Array(2000).fill(sentence));
  });
});

describe('a sentence that is too long', () => {
  it('is cut at a comma', () => {
    const parts = ['When the caravan came,', 'we sold all of the tin'];
    expect(splitProse(parts.join(' '), 30)).toEqual(parts);
  });

  it('is cut between words where a script has no spaces', () => {
    const words = ['ประเทศ', 'ภาษา', 'โรงเรียน'];
    expect(new Set(splitProse(words.join('').repeat(9), 24))).toEqual(new Set(words));
  });

  it('keeps an address whole', () => {
    const address = `https://example.org/${'a,b-'.repeat(30)}c`;
    expect(splitProse(`See ${address} now`, 40)).toEqual(['See', address, 'now']);
  });
});

describe('lines', () => {
  it.each([
    ['The bridge has been closed for two\nyears.', 1],
    ['We were met by the mayor of\r\nLeeds.', 1],
    [
      '> The parcel that you sent on Monday reached\n> Leeds on Friday and was signed for by someone\n> in the office.',
      1,
    ],
    ['Harvest Fails Again\nFarmers blame the rain.', 2],
    ['Dear Ms. Lee,\nThank you.', 2],
    ['apples\npears\nmilk', 3],
    ['Name\tAge', 2],
  ])('%j has %i segments', (row, count) => {
    expect(splitProse(row, 400)).toHaveLength(count);
  });

  it('keep their bullets and numbers out of the segments', () => {
    const row = '  1. Sit.\n  - [x] Stand\n\n(b) Go\n2.1 Wait\n# End\n';
    expect(splitProse(row, 400)).toEqual(['Sit.', 'Stand', 'Go', 'Wait', 'End']);
  });

  it('are joined again when a segment looks like its numbering', () => {
    const row = 'a) a\nSo. 1. 1. 1.\n1.\n1.';
    const segments = splitProse(row, 400).map((source) => ({ source, translation: source.toUpperCase() }));
    expect(joinInLayout(segments, row)).toBe('a) A\nSO. 1. 1. 1.\n1.\n1.');
  });

  it('are broken again in the translation, about where they were', () => {
    const source = 'The bridge has been\n  closed for years.';
    const translation = 'Die Brücke ist seit Jahren gesperrt.';
    expect(joinInLayout([{ source, translation }], `- ${source}\n`)).toBe(
      '- Die Brücke ist seit\n  Jahren gesperrt.\n',
    );
  });

  it('get the spaces of the target language between sentences', () => {
    const [english, chinese] = [
      ['Sit.', 'Go.'],
      ['坐。', '走。'],
    ];
    const join = (from, to, row) =>
      joinInLayout(
        from.map((source, i) => ({ source, translation: to[i] })),
        row,
      );
    expect(join(english, chinese, 'Sit. Go.')).toBe('坐。走。');
    expect(
      joinInLayout(
        english.map((source) => ({ source, translation: '坐.' })),
        'Sit. Go.',
        'zh-Hant',
      ),
    ).toBe('坐.坐.');
    expect(join(chinese, english, '坐。走。')).toBe('Sit. Go.');
  });
});
