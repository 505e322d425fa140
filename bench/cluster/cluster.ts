// A whole cluster on loopback, of real servers and separate processes, for the tests, the soak and the benchmarks.
import { execFile } from 'node:child_process';
import { mkdirSync, mkdtempSync, openAsBlob, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { Redis } from 'ioredis';
import type { JobRequestInput } from '#schemas';
import type { Manifest } from '#checkpoint';
import { KarumClient } from '#karum';
import { freePort, type Server, startRedis, startS3 } from '../../test/support/servers.js';
import { writeSeededCheckpoint } from '../seeded-checkpoint.js';
import { ServiceProcess } from './process.js';

type Env = Record<string, string>;

const root = import.meta.url.replace(/(dist\/)?bench\/cluster\/[^/]*$/, '');
export const inRepository = (path: string): string => fileURLToPath(new URL(path, root));

export class Cluster {
  readonly folder = mkdtempSync(join(tmpdir(), 'karum-cluster-'));
  readonly processes: ServiceProcess[] = [];
  readonly client: KarumClient;
  readonly env: Env;

  private constructor(
    readonly redis: Server,
    readonly s3: Server,
    private readonly port: number,
    env: Env,
  ) {
    const folders = { KARUM_MODELS: join(this.folder, 'models'), KARUM_CACHE: join(this.folder, 'cache') };
    this.env = { ...redis.env, ...s3.env, ...folders, KARUM_API_TOKEN: '', KARUM_WORKER_MODELS: '', ...env };
    mkdirSync(folders.KARUM_MODELS);
    this.client = new KarumClient(this.url, { token: this.env.KARUM_API_TOKEN });
  }

  /** Starts Redis and S3, and no service yet. */
  static async open(env: Env = {}): Promise<Cluster> {
    const [redis, s3] = await Promise.all([startRedis({ own: true }), startS3({ own: true })]);
    return new Cluster(redis, s3, await freePort(), env);
  }

  get url(): string {
    return `http://127.0.0.1:${this.port}`;
  }

  file(name: string, content: string): string {
    writeFileSync(join(this.folder, name), content);
    return join(this.folder, name);
  }

  addModel(name: string, manifest: Manifest): void {
    this.file(`models/${name}.json`, JSON.stringify(manifest));
  }

  /** A real checkpoint with seeded weights, so small that its shards have 512 segments. */
  addTinyModel(name: string): void {
    const config = { d_model: 32, d_kv: 8, d_ff: 64, num_heads: 4, num_layers: 1, num_decoder_layers: 1 };
    writeSeededCheckpoint(join(this.folder, name), { config, seed: name });
    this.addModel(name, { id: join(this.folder, name), prefix: '' });
  }

  spawn(script: string, args: string[] = [], env: Env = {}): ServiceProcess {
    this.processes.push(new ServiceProcess([inRepository(script), ...args], { ...this.env, ...env }));
    return this.processes.at(-1)!;
  }

  /** `karum serve ROLE`. The API keeps its port from one start to the next. */
  serve(role: 'api' | 'worker' | 'reducer', flags: string[] = [], env: Env = {}): ServiceProcess {
    const port = role === 'api' ? this.port : 0;
    return this.spawn('bin/karum.js', ['serve', role, '--port', `${port}`, ...flags], env);
  }

  listening(): Promise<string[]> {
    return Promise.all(this.processes.filter(({ isRunning }) => isRunning).map((service) => service.url()));
  }

  /** Runs `karum translate` and gives its records. Without `--server` it runs over a new folder. */
  async translate(input: string, flags: string[]): Promise<string> {
    const KARUM_STORE = mkdtempSync(join(this.folder, 'store-'));
    const output = `${KARUM_STORE}.jsonl`;
    const args = [inRepository('bin/karum.js'), 'translate', input, '-o', output, ...flags];
    await promisify(execFile)(process.execPath, args, { env: { ...process.env, ...this.env, KARUM_STORE } });
    return readFileSync(output, 'utf8');
  }

  async submit(input: string, request: JobRequestInput): Promise<string> {
    const blob = await openAsBlob(input);
    const { id: file } = await this.client.upload(basename(input), () => blob.stream());
    return (await this.client.submit({ file, ...request })).job.id;
  }

  async finished(job: string): Promise<void> {
    const { state, error } = await this.client.watch(job);
    if (state !== 'done') throw new Error(`Job ${job} is ${state}: ${error}`);
  }

  /** Waits for a job, and gives its records. */
  async output(job: string): Promise<string> {
    await this.finished(job);
    return this.client.results(job, { format: 'jsonl' }, text);
  }

  async withRedis<T>(use: (redis: Redis) => Promise<T>): Promise<T> {
    const redis = new Redis(this.redis.env.KARUM_REDIS_URL);
    return use(redis).finally(() => redis.disconnect());
  }

  async close(): Promise<void> {
    await Promise.all(this.processes.map((service) => service.kill()));
    await Promise.all([this.redis.close(), this.s3.close()]);
    rmSync(this.folder, { recursive: true, force: true, maxRetries: 3 });
  }
}

/** Distinct lines of several lengths. */
export const sentences = (count: number): string =>
  Array.from({ length: count }, (_, i) => `Send ${i} shekels of silver${' and tin'.repeat(i % 5)}.\n`).join('');
