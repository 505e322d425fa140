import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { openJobs, train } from '#karum';
import { until } from '../../bench/cluster/process.js';
import { scratchFolder, tinyCheckpoint } from '../support/checkpoints.js';
import { recordsOf, startKarum } from '../support/karum.js';
import { pairsFile } from '../support/pairs.js';
import { lacksServers, request, Rig } from './rig.js';

const pairs = pairsFile();
const options = { prefix: '', batchSize: 16, steps: 16, learningRate: 0.01, validation: 'none' };
const flags = ['--prefix=', '--batch-size=16', '--steps=16', '--learning-rate=0.01', '--validation=none'];
const newFolder = () => join(scratchFolder(), 'model');
const weightsOf = (folder) => readFileSync(join(folder, 'model.safetensors')).toString('base64');
const [killAt] = await fc.sample(fc.constantFrom(4, 8, 12), { numRuns: 1 });

let unbroken;
function unbrokenWeights() {
  const output = newFolder();
  const where = { model: tinyCheckpoint('byt5'), output, store: scratchFolder(), device: 'cpu', threads: 1 };
  return (unbroken ??= train(pairs, { ...options, ...where }).then(() => weightsOf(output)));
}

it('karum train resumes after its process is killed, and ends with the weights of an unbroken run', async () => {
  const [output, store] = [newFolder(), scratchFolder()];
  const start = (...args) => startKarum(args, { env: { KARUM_STORE: store, KARUM_MODELS: store } });
  const args = [
    'train',
    pairs,
    '--model',
    tinyCheckpoint('byt5'),
    '--device=cpu',
    '-o',
    output,
    '--name=mine',
    ...flags,
  ];
  const jobs = await openJobs({ store });
  const first = start(...args);
  await until('a checkpoint', async () => (await jobs.list({ offset: 0, limit: 1 })).jobs[0]?.training.steps.done >= 4);
  first.child.kill('SIGKILL');
  await first.ended;
  expect(await start(...args).ended).toMatchObject({
    status: 0,
    stderr: expect.stringMatching(/^Resuming job.*step 16\.\n$/s),
  });
  expect(weightsOf(output)).toBe(await unbrokenWeights());
  expect((await start('jobs', 'list').ended).stdout).toMatch(/done +16\/16 .* mine/);
  expect((await start('models', 'list').ended).stdout).toMatch(/^mine /m);
});

describe.skipIf(lacksServers('training on a cluster'))('training on a cluster', () => {
  const rig = new Rig();

  it('waits for a worker, outlives one, gives the same weights, and its model then translates', async () => {
    const { cluster } = rig;
    for (const role of ['api', 'reducer']) cluster.serve(role);
    await cluster.listening();
    const serve = (models) => cluster.serve('worker', ['--device', 'cpu'], { KARUM_WORKER_MODELS: models });
    const output = newFolder();
    const notices = [];
    const training = train(pairs, {
      ...options,
      model: 'tiny',
      output,
      server: cluster.url,
      onNotice: (notice) => notices.push(notice),
    });
    await until('the job to wait', () => notices.includes('Waiting. No worker trains yet.'));
    const [{ id }] = (await cluster.client.list()).jobs;
    const doomed = serve('@train');
    await until('some steps', async () => (await cluster.client.status(id)).training.steps.done >= killAt);
    await doomed.kill();
    serve('@train,@trained');
    const { result } = await training;
    expect(weightsOf(output)).toBe(await unbrokenWeights());

    const input = cluster.file('few.txt', 'tin oil\nsalt gold\n');
    const translated = await cluster.output(await cluster.submit(input, { ...request, models: [result.model] }));
    expect(recordsOf(translated)).toEqual(recordsOf(await rig.localRun(input, [output])));
    await expect(cluster.client.page(id)).rejects.toThrow(/not a translation/);
  });
});
