// Real Redis and S3 servers for tests: one named in the environment, else a program on PATH, else conda-forge's build.
import { spawn, spawnSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, mkdtempSync, rmSync, symlinkSync } from 'node:fs';
import { type AddressInfo, connect, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { CreateBucketCommand, S3Client } from '@aws-sdk/client-s3';
import { cacheFolder } from '#store';

export interface Server {
  /** The variables that point Karum at this server. */
  env: Record<string, string>;
  /** Kills the server. Redis loses everything; S3 keeps its objects. */
  stop(): Promise<void>;
  /** Starts it again on the same port. */
  restart(): Promise<void>;
  close(): Promise<void>;
}

/** The conda-forge packages of each folder in the cache. */
const bundles = {
  'test-servers': ['valkey-server', 'minio-server'],
  'test-kubernetes': ['kubernetes-server', 'kubernetes-client', 'etcd'],
};

const kinds = {
  redis: { variable: 'KARUM_TEST_REDIS_URL', programs: ['valkey-server', 'redis-server'], bundle: 'test-servers' },
  s3: { variable: 'KARUM_TEST_S3_URL', programs: ['minio'], bundle: 'test-servers' },
  etcd: { variable: undefined, programs: ['etcd'], bundle: 'test-kubernetes' },
  apiserver: { variable: undefined, programs: ['kube-apiserver'], bundle: 'test-kubernetes' },
  kubectl: { variable: undefined, programs: ['kubectl'], bundle: 'test-kubernetes' },
} as const;

type Kind = keyof typeof kinds;

// Set by cache.ts in tests, and not in the benchmarks.
const cache = process.env.KARUM_TEST_PROGRAMS || cacheFolder();

function find(kind: Kind): string | undefined {
  const { programs, bundle } = kinds[kind];
  const folders = [...(process.env.PATH ?? '').split(delimiter), join(cache, bundle, 'bin')];
  return folders.flatMap((folder) => programs.map((name) => join(folder, name))).find((path) => existsSync(path));
}

/** Test files start at once, so each installs apart and the first to finish is linked into place. */
function install(bundle: keyof typeof bundles): void {
  const installed = join(cache, bundle);
  const own = `${installed}-${randomUUID()}`;
  const args = ['create', '-y', '-p', own, '-c', 'conda-forge', ...bundles[bundle]];
  if (spawnSync('micromamba', args, { timeout: 280_000 }).status === 0 && !existsSync(installed)) {
    rmSync(installed, { force: true });
    symlinkSync(own, installed);
  } else {
    rmSync(own, { recursive: true, force: true });
  }
}

export function findOrInstall(kind: Kind): string | undefined {
  if (!find(kind)) install(kinds[kind].bundle);
  return find(kind);
}

/**
 * For `describe.skipIf(lacks('the S3 store', 's3'))`. Tests that stop a server pass `{ own: true }`, since one named in
 * the environment is not theirs to stop. Under CI a missing server is a failure.
 */
export function lacks(tests: string, kind: Kind, { own = false } = {}): boolean {
  const variable = own ? undefined : kinds[kind].variable;
  if ((variable && process.env[variable]) || findOrInstall(kind)) return false;
  const cure = `put ${kinds[kind].programs.join(' or ')} or micromamba on PATH${variable ? `, or set ${variable}` : ''}`;
  if (process.env.CI) throw new Error(`The tests of ${tests} need a server: ${cure}.`);
  process.stderr.write(`SKIPPED: the tests of ${tests}. To run them, ${cure}.\n`);
  return true;
}

export async function freePort(): Promise<number> {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), 'close');
  return port;
}

interface Launch {
  program: string;
  args: (folder: string) => string[];
  env?: Record<string, string>;
  ready: () => Promise<unknown>;
}

export async function launch({ program, args, env, ready }: Launch): Promise<Omit<Server, 'env'>> {
  const folder = mkdtempSync(join(tmpdir(), 'karum-server-'));
  let stop = async () => {};

  async function restart() {
    await stop();
    const child = spawn(program, args(folder), { stdio: 'ignore', env: { ...process.env, ...env } });
    const exited = once(child, 'exit');
    const kill = () => child.kill('SIGKILL');
    process.once('exit', kill);
    stop = async () => {
      process.off('exit', kill);
      kill();
      await exited;
    };
    while (!(await ready().catch(() => false))) {
      if (child.exitCode !== null) throw new Error(`${program} exited with ${child.exitCode}`);
      await setTimeout(50);
    }
  }

  await restart();
  const close = () => stop().then(() => rmSync(folder, { recursive: true, force: true }));
  return { stop: () => stop(), restart, close };
}

const notOurs = () => Promise.reject(new Error('Start the server with { own: true } to stop it.'));
const borrowed = { stop: notOurs, restart: notOurs, close: async () => {} };

export async function startRedis({ own = false, args = [] as string[] } = {}): Promise<Server> {
  const given = process.env[kinds.redis.variable];
  if (given && !own) return { ...borrowed, env: { KARUM_REDIS_URL: given } };
  const port = await freePort();
  const server = await launch({
    program: findOrInstall('redis')!,
    args: (folder) => ['--bind', '127.0.0.1', '--port', `${port}`, '--save', '', '--dir', folder, ...args],
    ready: async () => {
      const socket = connect(port, '127.0.0.1');
      await once(socket, 'connect');
      return socket.destroy();
    },
  });
  return { ...server, env: { KARUM_REDIS_URL: `redis://127.0.0.1:${port}` } };
}

function launchMinio(url: URL): Promise<Omit<Server, 'env'>> {
  return launch({
    program: findOrInstall('s3')!,
    args: (folder) => ['server', join(folder, 'data'), '--address', url.host, '--certs-dir', join(folder, 'certs')],
    env: {
      MINIO_ROOT_USER: url.username,
      MINIO_ROOT_PASSWORD: url.password,
      MINIO_UPDATE: 'off',
      MINIO_CALLHOME_ENABLE: 'off',
      MINIO_BROWSER: 'off',
    },
    ready: async () => (await fetch(`${url.origin}/minio/health/cluster`)).ok,
  });
}

/** `env.KARUM_STORE` is a new, empty bucket. `KARUM_TEST_S3_URL` has the form `http://KEY:SECRET@HOST:PORT`. */
export async function startS3({ own = false } = {}): Promise<Server> {
  const given = own ? undefined : process.env[kinds.s3.variable];
  const url = new URL(given || `http://testkey:testsecret@127.0.0.1:${await freePort()}`);
  const server = given ? borrowed : await launchMinio(url);
  const credentials = { accessKeyId: url.username, secretAccessKey: decodeURIComponent(url.password) };
  process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED = 'true';
  const client = new S3Client({ endpoint: url.origin, region: 'us-east-1', forcePathStyle: true, credentials });
  const Bucket = `karum-${randomUUID()}`;
  await client.send(new CreateBucketCommand({ Bucket }));
  client.destroy();
  const env = {
    KARUM_STORE: `s3://${Bucket}/store`,
    AWS_ENDPOINT_URL_S3: url.origin,
    AWS_ENDPOINT_URL: url.origin,
    AWS_REGION: 'us-east-1',
    AWS_ACCESS_KEY_ID: credentials.accessKeyId,
    AWS_SECRET_ACCESS_KEY: credentials.secretAccessKey,
    AWS_EC2_METADATA_DISABLED: 'true',
  };
  return { ...server, env };
}
