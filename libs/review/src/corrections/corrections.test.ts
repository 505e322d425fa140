import { describe, expect, it } from 'vitest';
import { collect, formatNames, openTranslations, writeRecords } from '#corpus';
import { fileOf, outputOf, rowsOf, run, translated } from '../../../../test/support/jobs.js';
import { StandIn } from '../../../../test/support/stand-in.js';
import { correctSegment } from './correct.js';
import { deleteJob, retryJob } from '#jobs';
import { readHistory } from './history.js';
import { openJob, reselectJob } from '#translation';
import { openResults } from '../results/records.js';
import { readSteadyRows } from '../results/rows.js';

const first = { position: 0, segment: 0 };

describe('a correction', () => {
  it("replaces one segment, keeps the machine's result beside it, and can be withdrawn", async () => {
    const { store, id, rows, output } = await translated(['The wall fell down. The gate stood firm.'], {
      options: { segmentBytes: 24 },
    });
    const place = { position: 0, segment: 1 };
    for (let version = 1; version <= 10; version++) await correctSegment(store, id, place, `Try ${version}.`);
    const { version, ...row } = await correctSegment(store, id, place, 'Das Tor hielt.');
    expect(version).toBe(11);
    expect(row).toMatchObject({ translation: 'THE WALL FELL DOWN. Das Tor hielt.', corrected: true });
    expect(row.segments.map(({ corrected }) => corrected)).toEqual([undefined, true]);
    const { translation, confidence, flags } = rows[0].segments[1];
    expect(row.segments[1].machine).toEqual({ translation, confidence, flags });
    expect(await rowsOf(store, id)).toEqual([row]);
    await correctSegment(store, id, place);
    expect(await outputOf(store, id)).toBe(output);
    expect(await outputOf(store, id, 'csv')).not.toContain('corrected');
  });

  it('survives a retry and a new selection', async () => {
    const { store, id } = await translated(['hard'], { generator: new StandIn({ outcome: () => ({ error: 'no' }) }) });
    const row = await correctSegment(store, id, first, 'schwer');
    expect([row.flags, row.error, row.segments[0].machine.flags]).toEqual([[], undefined, ['failed']]);
    for (const change of [() => retryJob(store, id), () => reselectJob(store, id, 'chrf')]) {
      await change();
      await run(store, id);
      expect((await rowsOf(store, id))[0].segments).toMatchObject([
        { translation: 'schwer', machine: { translation: 'HARD' } },
      ]);
    }
  });

  it.each(formatNames)('reaches %s', async (format) => {
    const { store, id } = await translated(['one', 'two']);
    await correctSegment(store, id, first, 'eins');
    const path = fileOf(`out.${format === 'submission' ? 'csv' : format}`, '');
    const { batches, layout } = await openResults(store, id, { format });
    await writeRecords(batches, { path, format, inputs: [], ...layout });
    expect((await collect(await openTranslations(path))).map(({ translation }) => translation)).toEqual([
      'eins',
      'TWO',
    ]);
  });

  it.each([
    ['eins', ['0,0,1,eins,,0', '0,0,2,ONE,']],
    ['one 0', ['0,0,1,one 0,', '0,0,2,ONE,']],
  ])('leads the best candidates as %j', async (translation, starts) => {
    const { store, id } = await translated(['one']);
    await correctSegment(store, id, first, translation);
    const lines = (await outputOf(store, id, 'csv', 2)).trim().split('\n').slice(1);
    expect(lines.map((line, i) => line.slice(0, starts[i].length))).toEqual(starts);
  });

  it('is kept when others are made at the same time', async () => {
    const texts = ['a', 'b', 'c', 'd'];
    const { store, id } = await translated(texts);
    await Promise.all(texts.map((text, position) => correctSegment(store, id, { position, segment: 0 }, `${text}!`)));
    expect(await outputOf(store, id, 'txt')).toBe('a!\nb!\nc!\nd!\n');
  });

  it('is taken from only one of those who replace the same version, and may be repeated', async () => {
    const { store, id } = await translated(['one']);
    const texts = ['eins', 'uno', 'un', 'yksi'];
    const results = await Promise.allSettled(texts.map((text) => correctSegment(store, id, first, text, 0)));
    const taken = texts.filter((_, i) => results[i].status === 'fulfilled');
    expect(await outputOf(store, id, 'txt')).toBe(`${taken.join()}\n`);
    await expect(correctSegment(store, id, first, undefined, 0)).rejects.toThrow('at version 1, not 0');
    expect(await correctSegment(store, id, first, taken[0], 0)).toMatchObject({ version: 1 });
  });

  it("keeps every version in the history, after an earlier release's", async () => {
    const { store, id } = await translated(['one']);
    const old = { translation: 'old', created: '2026-01-01T00:00:00.000Z' };
    await (await openJob(store, id)).correction('0-0-1-0a1b2c3d.json').write(old);
    await Promise.all(['eins', 'uno'].map((text) => correctSegment(store, id, first, text)));
    await correctSegment(store, id, first, undefined, 3);
    const { versions } = await readHistory(store, id, first);
    expect(versions.map(({ version }) => version)).toEqual([4, 3, 2, 1]);
    expect(versions.map(({ translation }) => translation ?? '').sort()).toEqual(['', 'eins', 'old', 'uno']);
  });

  it('does not change rows that are being read twice', async () => {
    const { store, id } = await translated(['one']);
    const rows = await readSteadyRows(store, id);
    await correctSegment(store, id, first, 'eins');
    expect((await rows().next()).value[0].translation).toBe('ONE');
  });

  it('is refused for a place or a job that is not there', async () => {
    const { store, id } = await translated(['one']);
    await expect(correctSegment(store, id, { position: 1, segment: 0 }, 'x')).rejects.toThrow('no translated row');
    await expect(correctSegment(store, id, { position: 0, segment: 1 }, 'x')).rejects.toThrow('no segment 1');
    await deleteJob(store, id);
    await expect(correctSegment(store, id, first, 'x')).rejects.toThrow('There is no job');
  });
});
