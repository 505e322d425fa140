// Inflicts seeded random faults on a cluster with the real engine while it runs one job again and again.
import { createHash } from 'node:crypto';
import { setTimeout } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { Readable } from 'node:stream';
import { messageOf } from '#errors';
import { type ObjectInfo, openStore } from '#store';
import { S3Proxy } from '../../test/support/s3-proxy.js';
import { Cluster, sentences } from './cluster.js';
import { type ServiceProcess, until } from './process.js';

const { values } = parseArgs({
  options: { faults: { type: 'string', default: '100' }, seed: { type: 'string', default: '1' } },
});
let drawn = 0;
const random = () => createHash('sha256').update(`${values.seed} ${drawn++}`).digest().readUInt32LE() / 2 ** 32;
const pick = <T>(from: T[]): T => from[Math.floor(random() * from.length)];

const lockSeconds = 1;
const cluster = await Cluster.open({ KARUM_LOCK_SECONDS: `${lockSeconds}`, KARUM_GRACE_SECONDS: '1' });
// The services reach S3 through the proxy, and the soak itself directly.
const proxy = await S3Proxy.before(cluster.s3);
Object.assign(cluster.env, proxy.env);
Object.assign(process.env, cluster.s3.env);
const store = await openStore();
const roles = ['api', 'reducer', 'worker', 'worker'] as const;
const engine = ['--device', 'cpu', '--threads', '1'];
const start = (index: number) => cluster.serve(roles[index], roles[index] === 'worker' ? engine : []);
const startStale = () => cluster.spawn('test/cluster/faulty-worker.js', [], { STALE_WEIGHTS: '1' });
let services: ServiceProcess[] = [];

type Fault = [name: string, inflict: () => Promise<unknown>];

/** Each fault ends with what it broke running again, or starting to. */
function faultsOf(index: number): Fault[] {
  const restart =
    (signal: NodeJS.Signals, next = start) =>
    async () => {
      await services[index].url();
      await services[index].kill(signal);
      services[index] = next(index);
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
    // Only the last worker, so that another has the right weights. It stays so until it is next restarted.
    ...(index === roles.length - 1 ? [['give a worker stale weights', restart('SIGKILL', startStale)] as Fault] : []),
  ];
}

const outage = (server: Cluster['redis']) => async () => {
  await server.stop();
  await setTimeout(1000 * random());
  await server.restart();
};

async function refuseWrites(): Promise<void> {
  proxy.refuses = (method) => method === 'PUT';
  await setTimeout(1000 * random());
  proxy.refuses = () => false;
}

/** Removes or garbles an object that can be made again. Nothing can give back a job's input or its record. */
async function loseObject(): Promise<void> {
  const isRemakable = ({ key }: ObjectInfo) => /\/(plan|windows|shards|pools|selections)\b/.test(key);
  const find = async () => pick<ObjectInfo>(await Readable.from(store.list('jobs')).filter(isRemakable).toArray());
  const { key } = await until('an object to lose', find);
  await (random() < 0.5 ? store.delete(key) : store.put(key, '{"format":1'));
}

const faults: Fault[] = [
  ['refuse writes', refuseWrites],
  ['refuse writes', refuseWrites],
  ['lose an object', loseObject],
  ['lose an object', loseObject],
  ['lose an object', loseObject],
  ...[...roles.keys()].flatMap(faultsOf),
  ['restart Redis empty', outage(cluster.redis)],
  ['restart S3', outage(cluster.s3)],
  ['flush Redis', () => cluster.withRedis((redis) => redis.flushall())],
  ['drop connections to Redis', () => cluster.withRedis((redis) => redis.call('client', 'kill', 'type', 'normal'))],
];

let isOver = false;
const inflicted = new Map<string, number>();
const tasksDone = () => cluster.processes.reduce((sum, service) => sum + service.lines({ outcome: 'done' }).length, 0);

/** A refused write rightly fails a job or a request, and a download that meets a lost object must wait for its repair. */
const isExpected = (error: unknown) => /refused s3:PutObject|is not done|makes it again/.test(messageOf(error));

async function patiently<T>(attempt: () => Promise<T>): Promise<T> {
  for (;;) {
    try {
      return await attempt();
    } catch (error) {
      if (!isExpected(error)) throw error;
      await setTimeout(100);
    }
  }
}

async function outputOf(job: string): Promise<string> {
  const { state, error } = await cluster.client.status(job);
  if (state === 'failed' && isExpected(error)) await cluster.client.retry(job);
  return cluster.output(job);
}

async function inflict(): Promise<void> {
  for (let count = 1; count <= Number(values.faults) && !isOver; count++) {
    // Most faults wait until the cluster is at work again, and the others pile on the last one.
    const before = tasksDone();
    if (count === 1 || random() < 0.7) await until('a task to end', () => isOver || tasksDone() > before, 180);
    await setTimeout(200 * random());
    const [name, fault] = pick(faults);
    console.log(`Fault ${count}: ${name}`);
    inflicted.set(name, (inflicted.get(name) ?? 0) + 1);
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
  const started = performance.now();
  const work = async () => {
    while (!isOver) {
      const job = await patiently(() => cluster.submit(input, { models: ['tiny'], precision: 'int8', recipe }));
      if ((await patiently(() => outputOf(job))) !== expected)
        throw new Error(`Job ${job} differs from the local run.`);
      console.log(`Job ${++jobs} has the same bytes.`);
      // If the answer to a deletion is lost, its repeat finds no job.
      await patiently(() => cluster.client.delete(job)).catch(
        (error: { status?: number }) => error.status === 404 || Promise.reject(error),
      );
    }
  };
  await Promise.all([inflict(), work()].map((part) => part.finally(() => (isOver = true))));
  console.log(`Passed: ${jobs} jobs of ${rows} rows gave the bytes of the local run through ${values.faults} faults.`);
  console.log(
    `${((performance.now() - started) / 1000 / Number(values.faults)).toFixed(1)} s a fault:`,
    Object.fromEntries(inflicted),
  );
} catch (error) {
  console.error(error);
  const lines = cluster.processes
    .flatMap(({ log }) => log)
    .sort((a, b) => String(a.time).localeCompare(String(b.time)));
  for (const line of lines.slice(-40)) console.error(JSON.stringify(line).slice(0, 400));
  process.exitCode = 1;
} finally {
  await cluster.close();
  process.exit();
}
