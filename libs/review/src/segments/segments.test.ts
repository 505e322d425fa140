import { beforeAll, describe, expect, it } from 'vitest';
import { presets } from '#text';
import { fold, openJob } from '#translation';
import { lines, translated } from '../../../../test/support/jobs.js';
import { StandIn } from '../../../../test/support/stand-in.js';
import { correctSegment } from '../corrections/correct.js';
import { readPage } from '../results/page.js';
import { markHits } from './hits.js';
import { readSegments } from './page.js';
import { markQuantities } from './quantities.js';

const marked = (text, marks) => marks.map(({ start, end }) => text.slice(start, end));

describe('a page of segments', () => {
  const tablets = ['Aššur-rēʾī wrote. It is worst. He paid 5 minas.', 'It is bad. The wall fell.', '', 'It is fine.'];
  const logProbs = { 'It is worst.': -9, 'It is bad.': -5 };
  const outcome = (source) => ({
    draws: [
      {
        text: source.replace('5', '6').replace('wall', 'gate'),
        logProb: logProbs[source] ?? -1,
        tokens: 5,
        from: 'beam',
      },
    ],
  });
  const newJob = () => translated(tablets, { generator: new StandIn({ outcome }), options: { segmentBytes: 22 } });
  const read = (job, query = {}) => readSegments(job.store, job.id, { limit: 50, ...query });
  const keys = async (job, query) => (await read(job, query)).segments.map(({ key }) => key);
  let job;
  beforeAll(async () => {
    job = await newJob();
    await correctSegment(job.store, job.id, { position: 1, segment: 1 }, 'The tower fell.');
  });

  it.each([
    [{}, '0.0 0.1 0.2 1.0 1.1 3.0'],
    [{ sort: 'confidence', limit: 3 }, '0.1 1.0 0.0'],
    [{ sort: '-confidence', from: '3.0' }, '3.0 1.0 0.1'],
    [{ corrected: false, from: '1.0' }, '1.0 3.0'],
    [{ corrected: false, from: '1.1' }, '3.0'],
    [{ corrected: true, from: '3.0' }, '1.1'],
    [{ flag: 'any' }, '0.2'],
    [{ flag: 'failed' }, ''],
    [{ search: 'Assur-rei' }, '0.0'],
    [{ search: "Assur-re'i" }, '0.0'],
    [{ search: 'assur-re’i' }, '0.0'],
    [{ search: 'tower' }, '1.1'],
    [{ search: 'gate' }, ''],
    [{ search: '3' }, ''],
    [{ at: '3.0,0.1,0.9,99.0', search: 'nothing' }, '3.0 0.1'],
  ])('%j gives %s', async (query, expected) => {
    expect((await keys(job, query)).join(' ')).toBe(expected);
  });

  it('has neighbours across rows but not across an empty one, versions and marks', async () => {
    const { segments, changes } = await read(job, { at: '0.2,1.1', search: 'PAID' });
    expect(segments).toMatchObject([
      { version: 0, before: { source: 'It is worst.' }, after: { position: 1, source: 'It is bad.' } },
      { version: 1, translation: 'The tower fell.', after: undefined },
    ]);
    expect(marked(segments[0].translation, segments[0].marks.translation)).toEqual(['paid', '6']);
    expect(changes).toBe(1);
  });

  it('is searched alike in a job whose catalogue an earlier release wrote', async () => {
    const old = await newJob();
    const slot = (await openJob(old.store, old.id)).catalogue(0);
    const { confidences, flags } = await slot.read();
    await slot.write({ confidences, flags, texts: tablets.map((text) => `0\n${text.toLowerCase()}\n`) });
    expect(await keys(old, { search: 'Assur-rei' })).toEqual(['0.0']);
    expect(await keys(old, { sort: 'confidence', limit: 2 })).toEqual(['0.1', '1.0']);
    expect((await readPage(old.store, old.id, { search: "re'i wrote. it" })).matching).toBe(1);
  });

  it('leads through every window once while its segments are being corrected', async () => {
    const long = await translated(lines(600));
    const seen = [];
    for (let from = '0.0'; from;) {
      const page = await read(long, { corrected: false, sort: 'confidence', limit: 100, from });
      seen.push(...page.segments.map(({ source }) => source));
      await correctSegment(long.store, long.id, page.segments[7], 'Done.');
      from = page.next;
    }
    expect(seen).toEqual(lines(600));
  });
});

it.each([
  ['a-na Aššur-rēʾī', "assur-re'i", ['Aššur-rēʾī']],
  ['S\u030Ca\u0300₄ and  ŠÀ₄', 'sa4', ['S\u030Ca\u0300₄', 'ŠÀ₄']],
  ['𒀀 ⅚ \n ma-na', '5/6 ma', ['⅚ \n ma']],
  ["a ' b", 'a b', ["a ' b"]],
  ['ΟΔΟΣ', 'οδος', ['ΟΔΟΣ']],
])('marks the hits in %j', (text, search, hits) => {
  expect(marked(text, markHits(text, fold(search)))).toEqual(hits);
});

it.each([
  ['plain', 'Take 2 of 1,200 tablets.', 'Nimm 3 von 1 200 Tabletten.', ['2'], ['3']],
  ['plain', 'Take 2 of 7.', 'Nimm zwei.', ['7'], []],
  ['akkadian', '0.33333 ma-na [5] GIN2 sza2', '⅓ mina 6 shekels', ['5'], ['6']],
  ['akkadian', '⅓ ma-na 5 GÍN ù 4 TÚG', '25 shekels and 14 textiles', ['4'], ['14']],
  ['akkadian', '1 me-at 10 TÚG', '120 textiles', ['1', '10'], ['120']],
])('marks the quantities that differ: %s, %s', (preset, source, translation, inSource, inTranslation) => {
  const marks = markQuantities(presets[preset], source, translation);
  expect([marked(source, marks.source), marked(translation, marks.translation)]).toEqual([inSource, inTranslation]);
});
