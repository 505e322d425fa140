import { describe, expect, it } from 'vitest';
import { freshStore, gate, lines, outputOf, rowsOf, run, submit, translated } from '../../../../test/support/jobs.js';
import { StandIn } from '../../../../test/support/stand-in.js';
import { runTask } from '#jobs';

const failedOf = (rows) => rows.filter((row) => row.error).map((row) => `${row.source}: ${row.error}`);
const input = [...lines(20), 'poison', ...lines(20, 'other')];

describe('a bad row', () => {
  it('fails alone when it makes the generator throw, along with any call beside it', async () => {
    let crashes = 0;
    async function before({ sources }) {
      const earlier = crashes;
      await new Promise((resolve) => setTimeout(resolve, 5));
      if (sources.includes('poison')) crashes++;
      if (crashes > earlier) throw new Error('engine died');
    }
    const { rows } = await translated(input, { generator: new StandIn({ before }) });
    expect(failedOf(rows)).toEqual(['poison: engine died']);
  });

  it('is not blamed for a passing fault, and no batch changes', async () => {
    const generator = new StandIn({
      before: () => (generator.requests.length === 1 ? Promise.reject(new Error('once')) : 0),
    });
    const { rows } = await translated(lines(10), { generator });
    expect(failedOf(rows)).toEqual([]);
    expect(generator.requests.map(({ sources }) => sources.length)).toEqual([10, 10]);
  });

  it('is not blamed for a generator that is broken', async () => {
    const store = await freshStore();
    const id = await submit(store, input);
    await expect(run(store, id, new StandIn({ before: () => Promise.reject(new Error('no GPU')) }))).rejects.toThrow(
      'no GPU',
    );
    await run(store, id);
    expect(await outputOf(store, id)).toBe((await translated(input)).output);
  });

  it('fails alone when it takes its process down every time', async () => {
    const store = await freshStore();
    const job = await submit(store, ['a longer text', 'poison', 'ok']);
    await runTask(store, { stage: 'plan', job });
    // A call that never returns leaves the store as a dead process does.
    function crashes() {
      const crash = gate();
      const before = ({ sources }) => sources.includes('poison') && new Promise(() => crash.open(true));
      const task = { stage: 'generate', job, window: 0, shard: 0, model: 0 };
      return Promise.race([
        crash.opened,
        runTask(store, task, { generator: async () => new StandIn({ before }) }).then(() => false),
      ]);
    }
    let deaths = 0;
    while (await crashes()) deaths++;
    await run(store, job);
    expect(deaths).toBe(6);
    expect(failedOf(await rowsOf(store, job))).toEqual([
      'poison: the process died 3 times while translating this text',
    ]);
    expect(await store.names(`jobs/${job}/crashes`)).toEqual([]);
  });
});
