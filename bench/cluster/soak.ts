// Inflicts seeded random faults on a cluster with the real engine while it runs one job again and again.
import { createHash } from 'node:crypto';
import { setTimeout } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { Cluster, sentences } from './cluster.js';
import type { ServiceProcess } from './process.js';

const { values } = parseArgs({
  options: { faults: { type: 'string', default: '100' }, seed: { type: 'string', default: '1' } },
});
let drawn = 0;
const random = () => createHash('sha256').update(`${values.seed} ${drawn++}`).digest().readUInt32LE() / 2 ** 32;
const pick = <T>(from: T[]): T => from[Math.floor(random() * from.length)];

const lockSeconds = 2;
const cluster = await Cluster.open({ KARUM_LOCK_SECONDS: `${lockSeconds}`, KARUM_GRACE_SECONDS: '1' });
const roles = ['api', 'reducer', 'worker', 'worker'] as const;
const engine = ['--device', 'cpu', '--threads', '1'];
const start = (index: number) => cluster.serve(roles[index], roles[index] === 'worker' ? engine : []);
let services: ServiceProcess[] = [];

/** Each fault ends with what it broke running again, or starting to. */
function faultsOf(index: number): [string, () => Promise<unknown>][] {
  const restart = (signal: NodeJS.Signals) => async () => {
    await services[index].url();
    await services[index].kill(signal);
    services[index] = start(index);
  };
  const freeze = async () => {
    services[index].child.kill('SIGSTOP');
    await setTimeout(lockSeconds * 1000 * (0.5 + 1.5 * random()));
    services[index].child.kill('SIGCONT');
  };
  return [
    [`SIGKILL ${roles[index]}`, restart('SIGKILL')],
    [`SIGTERM ${roles[index]}`, restart('SIGTERM')],
    [`freeze ${roles[index]}`, freeze],
  ];
}

const outage = (server: Cluster['redis']) => async () => {
  await server.stop();
  await setTimeout(2000 * random());
  await server.restart();
};

const faults: ReturnType<typeof faultsOf> = [
  ...[...roles.keys()].flatMap(faultsOf),
  ['restart Redis empty', outage(cluster.redis)],
  ['restart S3', outage(cluster.s3)],
  ['flush Redis', () => cluster.withRedis((redis) => redis.flushall())],
  ['drop connections to Redis', () => cluster.withRedis((redis) => redis.call('client', 'kill', 'type', 'normal'))],
];

let isOver = false;

async function inflict(): Promise<void> {
  for (let count = 1; count <= Number(values.faults) && !isOver; count++) {
    await setTimeout(500 + 2000 * random());
    const [name, fault] = pick(faults);
    console.log(`Fault ${count}: ${name}`);
    await fault();
    const dead = services.find(({ isRunning }) => !isRunning);
    if (dead)
      throw new Error(
        `A service ended by itself (${(await dead.ended).join(' ')}):\n${JSON.stringify(dead.log.slice(-20), null, 2)}`,
      );
  }
}

try {
  cluster.addTinyModel('tiny');
  const rows = 3000;
  const input = cluster.file('input.txt', sentences(rows));
  const recipe = {
    searches: [
      { type: 'beam' as const, beams: 2 },
      { type: 'sample' as const, count: 2 },
    ],
    maxNewTokens: 8,
  };
  const flags = [
    '--model',
    'tiny',
    '--precision',
    'int8',
    '--recipe',
    cluster.file('recipe.json', JSON.stringify(recipe)),
  ];
  const expected = await cluster.translate(input, [...flags, ...engine]);
  services = [...roles.keys()].map(start);
  await cluster.listening();
  // The client waits out the outages only of a server that has answered it.
  await cluster.client.models();

  let jobs = 0;
  const work = async () => {
    while (!isOver) {
      const job = await cluster.submit(input, { models: ['tiny'], precision: 'int8', recipe });
      if ((await cluster.output(job)) !== expected) throw new Error(`Job ${job} differs from the local run.`);
      console.log(`Job ${++jobs} has the same bytes.`);
      // If the answer to a deletion is lost, its repeat finds no job.
      await cluster.client
        .delete(job)
        .catch((error: { status?: number }) => error.status === 404 || Promise.reject(error));
    }
  };
  await Promise.all([inflict(), work()].map((part) => part.finally(() => (isOver = true))));
  console.log(`Passed: ${jobs} jobs of ${rows} rows gave the bytes of the local run through ${values.faults} faults.`);
} catch (error) {
  console.error(error);
  process.exitCode = 1;
} finally {
  await cluster.close();
  process.exit();
}
