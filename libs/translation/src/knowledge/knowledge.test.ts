import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { correctedPairs, correctSegment } from '#review';
import { jobOptionsSchema } from '#schemas';
import { hasTerm } from '#text';
import { fileOf, freshStore, largeModel, rowsOf, run } from '../../../../test/support/jobs.js';
import { StandIn } from '../../../../test/support/stand-in.js';
import { reselectJob, resolveSettings, submitJob } from '../index.js';

const drawsOf = (...texts) => ({ draws: texts.map((text) => ({ text, logProb: -1, tokens: 5, from: 'beam' })) });

async function translated(input, { generator = new StandIn(), options = {}, models = [largeModel()], ...extras }) {
  const store = await freshStore();
  const settings = resolveSettings(jobOptionsSchema.parse(options), models, extras);
  const { job } = await submitJob(store, { input, settings, ...extras });
  await run(store, job.id, generator);
  const rows = await rowsOf(store, job.id, { candidates: true });
  return { store, id: job.id, generator, rows, texts: rows.map(({ translation }) => translation) };
}

describe('a memory', () => {
  const memory = fileOf(
    'memory.csv',
    'source,translation\nGood day.,guten  Tag\n"One. Two.",Eins und zwei\nGood day.,Hallo\n',
  );

  it('gives a row or a sentence that it has exactly, and no model sees those', async () => {
    const { rows, generator } = await translated([' Good day.', 'One. Two.', '- Good day. Come in.', 'Good day!'], {
      memory,
    });
    expect(rows.map(({ translation, flags }) => [translation, flags])).toEqual([
      [' guten  Tag', ['retrieved']],
      ['Eins und zwei', ['retrieved']],
      ['- guten  Tag COME IN.', ['retrieved']],
      ['GOOD DAY!', []],
    ]);
    expect(generator.sources.sort()).toEqual(['Come in.', 'Good day!']);
  });

  it("may be another job's corrections", async () => {
    const first = await translated(['Hello there. Sit down.'], {});
    await expect(correctedPairs(first.store, first.id)).rejects.toThrow('no corrections');
    await correctSegment(first.store, first.id, { position: 0, segment: 1 }, 'Setz dich.');
    const { texts } = await translated(['Sit down.', 'Hello there.'], {
      memory: await correctedPairs(first.store, first.id),
    });
    expect(texts).toEqual(['Setz dich.', 'HELLO THERE.']);
  });

  it('draws the choice towards a near match', async () => {
    const generator = new StandIn({ outcome: () => drawsOf('hallo du', 'hallo du', 'guten Tag du') });
    const chosen = async (utility) =>
      (await translated(['Good day you.'], { memory, generator, options: { utility } })).texts;
    expect([await chosen('chrf'), await chosen({ chrf: 1, memory: 20 })]).toEqual([['hallo du'], ['guten Tag du']]);
  });
});

describe('a glossary', () => {
  const terms = { tin: 'Zinn', 'black donkey': 'Schwarzesel', donkey: 'Esel', US: 'USA' };
  const glossary = fileOf('terms.csv', `source,translation\n${Object.entries(terms).join('\n')}\n`);
  const models = {
    'knows them': (source) =>
      drawsOf(
        'nichts',
        source.replace(/black donkey|donkey|tin|US/g, (term) => terms[term] ?? term),
      ),
    'copies them': (source) => drawsOf(source),
    'copies only stand-ins': (source) => drawsOf(`etwas ${source.match(/X\d+/g)?.join(' ') ?? ''}`),
    'copies nothing': () => drawsOf('etwas'),
  };

  it.each(Object.keys(models))('gets its terms into the translations of a model that %s', async (name) => {
    const words = fc.constantFrom(...Object.keys(terms), 'send', 'us', 'tinker', 'the', 'https://tin.example.org');
    const rows = await fc.sample(fc.array(words, { minLength: 1, maxLength: 7 }), { numRuns: 40, seed: 1 });
    const generator = new StandIn({ outcome: models[name] });
    const { texts } = await translated(
      rows.map((row) => `now ${row.join(' ')}`),
      { glossary, generator },
    );
    for (const [i, row] of rows.entries())
      for (const term of row.filter((word) => word in terms)) expect(texts[i]).toContain(terms[term]);
  });

  it('leaves alone other words, other cases of a term in capitals, and addresses', async () => {
    const source = 'Send us a tinker from https://example.org/tin';
    const generator = new StandIn({ outcome: drawsOf });
    expect((await translated([source], { glossary, generator })).texts).toEqual([source]);
    expect(generator.requests).toHaveLength(1);
  });

  it('takes an inflected term for the term, but not a word that only holds it', () => {
    const found = ['des Rates', 'Ratifizierung', 'der Verrat', 'rat'].map((text) =>
      hasTerm(text, { translations: ['Rat'] }),
    );
    expect(found).toEqual([true, false, false, false]);
  });

  it('that is an onomasticon prefers a listed reading, and forces none', async () => {
    const names = fileOf('names.csv', 'Name,Spellings_semicolon_separated\nIkūnum,i-ku-num;i-ku-nim\nAna,a-na\n');
    const options = { preset: 'akkadian', utility: { chrf: 1, names: 2 } };
    const generator = new StandIn({ outcome: () => drawsOf('To Ilunum', 'To Ilunum', 'To Ikunum') });
    const { texts } = await translated(['a-na i-ku-nim', 'a-na i-lu-nim'], { glossary: names, generator, options });
    expect(texts).toEqual(['To Ikunum', 'To Ilunum']);
  });

  it('says what it lacks', async () => {
    await expect(translated(['tin'], { glossary: fileOf('bare.csv', 'tin,Zinn\nwool,Wolle\n') })).rejects.toThrow(
      /bare.csv.*columns source and translation/,
    );
  });
});

describe('judges', () => {
  const models = [largeModel('one'), largeModel('two')];

  it("rate an ensemble's candidates when a utility first asks, and only then", async () => {
    const { store, id, texts, generator } = await translated(['some tin'], { models, options: { utility: 'chrf' } });
    expect([texts, generator.rated]).toEqual([['SOME TIN'], []]);
    const again = new StandIn();
    for (const utility of ['rating', { rating: 9, chrf: 1 }]) {
      await reselectJob(store, id, utility);
      await run(store, id, again);
      expect((await rowsOf(store, id))[0].translation).toBe('some tin 0');
    }
    const asked = { source: 'some tin', targets: ['some tin 0', 'SOME TIN'] };
    expect([again.requests, again.rated]).toEqual([[], [asked, asked]]);
  });

  it('include a reverse model, which rates the source given each candidate', async () => {
    const { generator, rows } = await translated(['some tin'], { reverse: largeModel('back') });
    expect(generator.rated).toEqual(['some tin 0', 'SOME TIN'].map((source) => ({ source, targets: ['some tin'] })));
    expect(rows[0].segments[0].candidates[0].scores.reverse).toBeCloseTo(100 * Math.exp(-0.5), 2);
  });

  it.each([
    ['rating', 'two models'],
    ['reverse', '--reverse-model'],
    ['memory', '--memory'],
    ['scores.comet', 'karum select'],
  ])('a job without the means for %s is refused', (utility, cure) =>
    expect(translated(['tin'], { options: { utility } })).rejects.toThrow(cure),
  );
});
