import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { alignPairs } from './align.js';

const goods = { 'AN.NA': 'tin', URUDU: 'copper', 'KÙ.GI': 'gold', 'TÚG.HI.A': 'textiles', ANŠE: 'donkeys' };
const deeds = {
  'ni-il-qé': 'We received',
  'a-dí-in': 'I paid out',
  'šé-bi-lam': 'Send to me',
  'e-zi-ib': 'He has left',
};
const people = { 'pu-šu-ke-en': 'Pūšu-kēn', 'a-šur-ma-lik': 'Aššur-mālik', 'im-dí-lim': 'Imdilum' };
const entryOf = (table: Record<string, string>) => fc.constantFrom(...Object.entries(table));
const sentence = fc
  .tuple(fc.integer({ min: 2, max: 60 }), entryOf(goods), entryOf(deeds), fc.option(entryOf(people)))
  .map(([count, good, deed, owner]) => ({
    source: `${count} ${good[0]}${owner ? ` ša ${owner[0]}` : ''} ${deed[0]}`,
    translation: `${deed[1]} ${count} ${good[1]}${owner ? ` of ${owner[1]}` : ''}.`,
  }));
const tablets = await fc.sample(fc.array(sentence, { minLength: 2, maxLength: 8 }), { numRuns: 60, seed: 1 });
const joined = (pairs) => ({
  source: pairs.map(({ source }) => source).join(' '),
  translation: pairs.map(({ translation }) => translation).join(' '),
});
const alignerWith = (logProbOf = () => 0, presetName = 'akkadian') => ({
  presetName,
  segmentBytes: 256,
  rate: async (pairs) =>
    pairs.map(({ source, targets }) => targets.map((target) => ({ logProb: logProbOf(source, target), tokens: 1 }))),
});

it('finds the sentences of tablets by their lengths and words, even with a model that has no opinion', async () => {
  const found = new Set(
    (await alignPairs(tablets.map(joined), alignerWith())).flat().map((part) => JSON.stringify(part)),
  );
  const missed = tablets.flat().filter((pair) => !found.has(JSON.stringify(pair)));
  expect(missed.length / tablets.flat().length).toBeLessThan(0.05);
});

it('lets the model decide between cuts that are about as likely', async () => {
  const row = {
    source: 'one two three four. five six. seven eight nine ten.',
    translation: 'Aaa bbb ccc ddd eee ff. Ggg hhh iii jjj kkk ll.',
  };
  for (const first of ['one two three four.', 'one two three four. five six.']) {
    const [[{ source }]] = await alignPairs(
      [row],
      alignerWith(
        (text, target) => (text === first || text === row.source.slice(first.length + 1) ? 0 : -target.length),
        'plain',
      ),
    );
    expect(source).toBe(first);
  }
});

it('reports the part of a tablet that is not translated, and a translation whose source is cut off', async () => {
  const [first, second] = tablets.filter(({ length }) => length >= 6);
  const rows = [
    { ...joined(first), translation: joined(first.slice(0, 2)).translation },
    { ...joined(second), source: joined(second.slice(0, 2)).source },
    { source: 'a-na', translation: '' },
  ];
  const [one, two, three] = await alignPairs([...rows, ...tablets.map(joined)], alignerWith());
  expect(one).toEqual([
    ...first.slice(0, 2),
    { source: joined(first.slice(2)).source, translation: '', misfit: 'untranslated' },
  ]);
  expect(two).toEqual([
    ...second.slice(0, 2),
    { source: '', translation: joined(second.slice(2)).translation, misfit: 'sourceless' },
  ]);
  expect(three).toEqual([{ ...rows[2], misfit: 'untranslated' }]);
});

it('puts every word of any row in exactly one part, in order', async () => {
  const text = fc.array(fc.constantFrom('a-na', 'IGI', '5', 'Word.', 'so:', '<gap>', '好。', '"No!"', '\n', 'x;'), {
    maxLength: 30,
  });
  const side = text.map((words) => words.join(' ').trim());
  const letters = (one) => one.replace(/\s/g, '');
  await fc.assert(
    fc.asyncProperty(
      fc.array(fc.record({ source: side, translation: side }), { maxLength: 4 }),
      fc.constantFrom('akkadian', 'plain'),
      async (rows, preset) => {
        const parts = await alignPairs(
          rows,
          alignerWith((source) => -(source.length % 7), preset),
        );
        expect(parts.map((own) => Object.values(joined(own)).map(letters))).toEqual(
          rows.map(({ source, translation }) => [source, translation].map(letters)),
        );
      },
    ),
  );
});
