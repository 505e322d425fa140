import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { largeModel, translated } from '../../../../test/support/jobs.js';
import { StandIn } from '../../../../test/support/stand-in.js';

const draw = (text) => ({ text, logProb: -1, tokens: 10, from: 'beam' });
const german = (text) => text.replace(/cat/gi, 'Katze');

/** A model whose tokenizer knows ASCII alone, and spells `Leeds` in one token. */
class AsciiModel extends StandIn {
  constructor(write = (source) => [german(source)]) {
    super({ outcome: (source) => ({ draws: write(source.replace(/[^ -~]/g, '')).map(draw) }) });
  }

  async roundTrip(words) {
    return words.map((word) => ({ text: word.replace(/[^ -~]/g, ''), tokens: word === 'Leeds' ? 1 : 2 }));
  }
}

const dropping = (source) => german(source).replace(/X\d+/g, '');
const models = {
  keeps: (source) => [german(source)],
  'mostly drops or doubles': (source) =>
    [dropping(source), dropping(source), source.replace(/X1/, 'X1 X1'), german(source)].slice(
      source.includes('X') ? 0 : 3,
    ),
  'always drops': (source) => [dropping(source)],
};

describe.each(Object.entries(models))('with a model that %s stand-ins', (_, write) => {
  const spans = [
    'https://example.org/a?b=1',
    'a.b@example.org',
    '/usr/bin/env',
    '{name}',
    '%d',
    '<b>',
    '`a  b. C`',
    '👍🏽',
    '½',
    'Łódź',
    '¥500',
  ];
  const word = fc.oneof(fc.constantFrom('cat', 'sat', 'there,', 'Room'), fc.constantFrom(...spans));
  const sentence = fc.array(word, { maxLength: 6 }).map((words) => ['The', ...words, 'cat.'].join(' '));
  const gap = fc.constantFrom(' ', '  ', '\n', '\r\n', '\n\n', '\t', '\n  - ', '\n\n12. ', '\n> ', '\n\t(a) ');
  const row = fc.tuple(
    fc.constantFrom('', '  ', '* '),
    fc.array(fc.tuple(sentence, gap), { minLength: 1, maxLength: 4 }),
  );

  it('every span and all layout come back exactly once', async () => {
    const texts = (await fc.sample(row, { numRuns: 200 })).map(([margin, parts]) => margin + parts.flat().join(''));
    const { rows } = await translated(texts, { generator: new AsciiModel(write) });
    expect(rows.map(({ translation }) => translation)).toEqual(texts.map(german));
  });
});

const one = async (text, { generator = new AsciiModel(), ...rest } = {}) => ({
  ...(await translated([text], { generator, ...rest })).rows[0],
  sent: generator.sources,
  requests: generator.requests,
});

it('keeps a stand-in apart from a name that looks like one, and from the word that it touches', async () => {
  expect(await one('Room X1 has a <b>cat</b>.')).toMatchObject({
    sent: ['Room X1 has a X2 cat X3.'],
    translation: 'Room X1 has a <b>Katze</b>.',
  });
});

it('copies a segment with no words, and finds nothing in one of zero-width spaces', async () => {
  expect(await one('👍 12:30')).toMatchObject({ sent: [], translation: '👍 12:30', flags: [] });
  expect(await one('\u200B')).toMatchObject({ sent: [], flags: ['empty'] });
});

it('flags and keeps a source that the model cannot read', async () => {
  expect(await one('今天天气很好')).toMatchObject({
    translation: '今天天气很好',
    confidence: 0,
    flags: ['unreadable'],
  });
});

it('gives plain quotes for those that the model lacks', async () => {
  expect((await one('It’s a “cat”…')).sent).toEqual(['It\'s a "cat"...']);
});

it('translates capitals in sentence case, and writes capitals', async () => {
  expect(await one('THE CAT IN LEEDS, {name}')).toMatchObject({
    sent: ['The cat in Leeds, X1'],
    translation: 'THE KATZE IN LEEDS, {name}',
  });
});

it('does not respell what is carried through', async () => {
  const { translation } = await one('cualli https://example.org/cualli', { options: { preset: 'nahuatl' } });
  expect(translation).toBe('kuali https://example.org/cualli');
});

it('sends a row whole when told never to split', async () => {
  expect((await one('A cat. A dog.', { options: { split: 'never' } })).sent).toEqual(['A cat. A dog.']);
});

it('bans the unknown token, except with the preset raw, which sends the text as it is', async () => {
  const text = 'A ½ {cat}. A DOG.';
  expect((await one(text)).requests[0].banUnknown).toBe(true);
  const { requests } = await one(text, { models: [largeModel()], options: { preset: 'raw' } });
  expect(requests.map(({ sources, banUnknown }) => ({ sources, banUnknown }))).toEqual([{ sources: [text] }]);
});

it('flags a changed number and a translation that is too short, and counts them', async () => {
  const generator = new AsciiModel(() => ['3 Katzen.']);
  const { rows, report } = await translated(['2 cats.', '3 cats sat on the wall for most of the afternoon.'], {
    generator,
  });
  expect(rows.map(({ flags }) => flags)).toEqual([['numbers'], ['short']]);
  expect(report.flags).toMatchObject({ numbers: 1, short: 1, unreadable: 0 });
});
