import { describe, expect, it } from 'vitest';
import { fileOf } from '../../../../test/support/jobs.js';
import { inspect } from './inspect.js';

const pairs = fileOf(
  'pairs.csv',
  `id,source,target
1,a-na x,To the next house
1,a-na x,To the next house
2,šu-ma,
3, ,He\u200B paid … ד
4,um-ma <gap>,Thus
`,
);

describe('inspecting a file', () => {
  it('counts rows, empties, duplicates and gaps on each side', async () => {
    expect(await inspect(pairs)).toMatchObject({
      rows: 5,
      repeatedIds: 1,
      duplicatePairs: 1,
      source: { empty: 1, duplicates: 1, withGaps: 3 },
      translation: { empty: 1, duplicates: 1, withGaps: 1 },
    });
  });

  it('measures lengths in bytes, and their ratio where both sides have text', async () => {
    const { source, ratio } = await inspect(pairs);
    const histogram = [
      { from: 4, to: 8, count: 3 },
      { from: 8, to: 16, count: 1 },
    ];
    expect(source.bytes).toEqual({ p10: 6, median: 6, p90: 11, max: 11, histogram });
    expect(ratio).toMatchObject({ p10: 0.36, median: 2.83 });
  });

  it('names unusual characters with their first row', async () => {
    expect((await inspect(pairs)).translation.unusual).toEqual([
      { character: '\u200B', count: 1, id: '3', why: 'invisible' },
      { character: 'ד', count: 1, id: '3', why: 'other script' },
    ]);
  });

  it('asks a model about the text as it is normalised', async () => {
    const reader = {
      normalize: (text) => text.replace('š', 'ṣ'),
      countSegments: (text) => text.split(' ').filter(Boolean).length,
      isUnknown: (character) => 'šṣ'.includes(character),
    };
    const { split, source } = await inspect(pairs, {}, reader);
    expect([split, source.unknown]).toEqual([{ rows: 3, segments: 7 }, [{ character: 'ṣ', count: 1, id: '2' }]]);
  });

  it('describes an empty file', async () => {
    expect(await inspect(fileOf('empty.txt', ''))).toMatchObject({ rows: 0, source: { empty: 0, bytes: undefined } });
  });
});
