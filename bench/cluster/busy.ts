// Whether dispatch keeps many workers fed, with a stand-in that takes a fixed time for each shard.
import { parseArgs } from 'node:util';
import { Cluster, sentences } from './cluster.js';

const segmentsInShard = 512;
const workersInProcess = 32;

export async function busy(args: string[]) {
  const number = (value: number) => ({ type: 'string', default: `${value}` }) as const;
  const { values } = parseArgs({ args, options: { workers: number(64), seconds: number(5), rounds: number(20) } });
  const [workers, seconds, rounds] = [Number(values.workers), Number(values.seconds), Number(values.rounds)];
  const cluster = await Cluster.open();
  try {
    cluster.addTinyModel('stand-in');
    const input = cluster.file('input.txt', sentences(workers * rounds * segmentsInShard));
    cluster.serve('api');
    cluster.serve('reducer');
    for (let left = workers; left > 0; left -= workersInProcess) {
      const count = Math.min(left, workersInProcess);
      await cluster.spawn('dist/bench/cluster/stand-in-workers.js', [`${count}`, `${seconds}`, '1']).url(count - 1);
    }
    await cluster.listening();
    const submitted = Date.now();
    await cluster.finished(await cluster.submit(input, { models: ['stand-in'], recipe: 'greedy' }));
    const jobSeconds = (Date.now() - submitted) / 1000;

    const shards = cluster.processes.flatMap((service) => service.lines({ msg: 'computed' }));
    const first = Math.min(...shards.map(({ from }) => Number(from)));
    const generatingSeconds = (Math.max(...shards.map(({ to }) => Number(to))) - first) / 1000;
    // A shard that ran twice counts once. The span runs from the first shard's start to the last one's end.
    const share = (rounds * seconds) / generatingSeconds;
    const counts = { workers, secondsForShard: seconds, shards: workers * rounds, runs: shards.length };
    return { generator: 'stand-in', ...counts, generatingSeconds, jobSeconds, busy: share, met: share >= 0.9 };
  } finally {
    await cluster.close();
  }
}
