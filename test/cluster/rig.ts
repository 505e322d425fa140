import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, vi } from 'vitest';
import { openJobStore } from '#karum/kinds';
import { Cluster, sentences } from '../../bench/cluster/cluster.js';
import { until } from '../../bench/cluster/process.js';
import { tinyCheckpoint } from '../support/checkpoints.js';
import { lacks } from '../support/servers.js';

export const lacksServers = (tests) => lacks(tests, 'redis', { own: true }) || lacks(tests, 's3', { own: true });

export const lockSeconds = 4;
const searches = [
  { type: 'beam', beams: 2 },
  { type: 'sample', count: 2 },
];
const recipe = { searches, maxNewTokens: 4 };
export const request = { models: ['tiny'], precision: 'int8', recipe };

/** Where nothing collects orphans, as in some containers, a dead process stays listed. */
export function isAlive(pid) {
  try {
    process.kill(pid, 0);
    return !existsSync('/proc') || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}

/** A cluster for a file of tests, with the models `tiny` and `other`, and an input of three shards with one HOLD row. */
export class Rig {
  cluster: Cluster;
  store;
  input;

  constructor(env = {}) {
    beforeAll(async () => {
      const cluster = await Cluster.open({ KARUM_LOCK_SECONDS: `${lockSeconds}`, KARUM_LOG_LEVEL: 'debug', ...env });
      this.cluster = cluster;
      cluster.env.HOLD_FILE = join(cluster.folder, 'hold');
      cluster.addModel('tiny', { id: tinyCheckpoint('byt5'), prefix: '' });
      cluster.addModel('other', { id: tinyCheckpoint('t5'), prefix: '' });
      this.input = cluster.file('input.txt', `${sentences(600)}HOLD\n\n${sentences(1100)}`);
      for (const [name, value] of Object.entries(cluster.s3.env)) vi.stubEnv(name, value);
      this.store = await openJobStore();
    });
    // A deleted job can be submitted again and is then computed again, so one local run serves every test.
    afterEach(async ({ task }) => {
      if (task.result?.state === 'fail') console.error(this.lastLines());
      this.release();
      for (const { id } of (await this.cluster.client.list()).jobs) await this.cluster.client.delete(id);
    });
    afterAll(() => this.cluster?.close());
  }

  worker(env = {}) {
    return this.cluster.spawn('test/cluster/faulty-worker.js', [], env);
  }

  localRun(input = this.input, models = ['tiny']) {
    const flags = ['--recipe', this.cluster.file('recipe.json', JSON.stringify(recipe)), '--precision', 'int8'];
    return this.cluster.translate(input, [...flags, '--device', 'cpu', ...models.flatMap((name) => ['--model', name])]);
  }

  /** Lines of every process, past and present. */
  lines(fields) {
    return this.cluster.processes.flatMap((service) => service.lines(fields));
  }

  lastLines() {
    const lines = this.lines({}).sort((a, b) => String(a.time).localeCompare(String(b.time)));
    return lines
      .slice(-40)
      .map((line) => JSON.stringify(line))
      .join('\n');
  }

  /** Submits the input and returns once a worker is in the middle of the shard that has the HOLD row. */
  async submitHeld(how = 'wait') {
    const { cluster } = this;
    cluster.file('hold', how);
    const since = new Date().toISOString();
    const job = await cluster.submit(this.input, request);
    const holding = (service) => service.lines({ msg: 'holding' }).filter(({ time }) => time >= since);
    const holder = await until('a shard to be held', () => cluster.processes.find((service) => holding(service)[0]));
    return { job, holder, model: holding(holder)[0].model, holds: () => cluster.processes.flatMap(holding).length };
  }

  release() {
    rmSync(this.cluster.env.HOLD_FILE, { force: true });
  }

  /** What an autoscaler counts. */
  depth(queue) {
    return this.cluster.withRedis(async (redis) => {
      const key = `karum:${queue}`;
      const counts = await redis.multi().llen(`${key}:wait`).zcard(`${key}:prioritized`).llen(`${key}:active`).exec();
      return counts.reduce((sum, [, count]) => sum + count, 0);
    });
  }

  drained() {
    return until(
      'the queues to empty',
      async () => (await this.depth('generate-tiny')) + (await this.depth('reduce')) === 0,
    );
  }
}
