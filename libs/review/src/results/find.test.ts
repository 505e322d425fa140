import * as fc from 'fast-check';
import { beforeAll, expect, it } from 'vitest';
import { lines, rowsOf, translated } from '../../../../test/support/jobs.js';
import { StandIn } from '../../../../test/support/stand-in.js';
import { correctSegment } from '../corrections/correct.js';
import { readPage } from './page.js';

const odd = ['KÙ.BABBAR ša  Ṣí-lá-Adad₂ ⅚', 'a "line",\nbroken', ''];
let job, rows;

beforeAll(async () => {
  const outcome = (source) => {
    if (source.endsWith('13')) return { error: 'unlucky' };
    const texts = [source, `${source} too`, source.slice(0, 3 + (Number(source.at(-1)) || 0))];
    return {
      draws: texts.map((text) => ({ text, logProb: -1 - (Number(source.at(-2)) || 0), tokens: 5, from: 'beam' })),
    };
  };
  job = await translated([...odd, ...lines(1200)], { generator: new StandIn({ outcome }) });
  for (const position of [5, 700]) await correctSegment(job.store, job.id, { position, segment: 0 }, 'Mended by Ḫana');
  rows = await rowsOf(job.store, job.id, { candidates: true });
});

it.each([
  ['ku.babbar sa si-la', [0]],
  ['adad2 5/6', [0]],
  ['ṢÍ-LÁ', [0]],
  ['"line", broken', [1]],
  ['by hana', [5, 700]],
  ['.*', []],
  ['number 697 too', []],
])('finds %j', async (search, positions) => {
  expect((await readPage(job.store, job.id, { search })).rows.map(({ position }) => position)).toEqual(positions);
});

it("gives any page as filtering and sorting all of the machine's rows would", async () => {
  const queries = fc.record(
    {
      offset: fc.oneof(fc.nat(5), fc.nat(1300)),
      limit: fc.integer({ min: 1, max: 250 }),
      search: fc.constantFrom('number 1', 'line'),
      flag: fc.constantFrom('failed', 'empty'),
      corrected: fc.boolean(),
      sort: fc.constantFrom('confidence', '-confidence'),
    },
    { requiredKeys: ['offset', 'limit'] },
  );
  const property = fc.asyncProperty(queries, async (query) => {
    const { offset, limit, search = '', flag, corrected, sort } = query;
    const sign = { confidence: 1, '-confidence': -1 }[sort] ?? 0;
    const expected = job.rows
      .filter((row) => row.source.includes(search) && (!flag || row.flags.includes(flag)))
      .toSorted((a, b) => sign * (a.confidence - b.confidence))
      .map(({ position }) => rows[position])
      .filter((row) => corrected === undefined || corrected === Boolean(row.corrected));
    const page = await readPage(job.store, job.id, { ...query, candidates: true });
    expect(page.matching ?? page.ready).toBe(expected.length);
    expect(page.rows).toEqual(expected.slice(offset, offset + limit));
  });
  await fc.assert(property, { numRuns: 60 });
});
