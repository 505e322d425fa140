import { randomUUID } from 'node:crypto';
import { deviceKinds, findDevices, installCuda, resolveDevice, selfTest } from '#engine';
import { messageOf } from '#errors';
import { serviceSettings } from '#service/settings';
import { cacheFolder, openStore } from '#store';

const say = (state: 'ok' | 'absent' | 'FAILED', subject: string, detail: string) =>
  console.log(`${state.padEnd(7)}${subject}: ${detail}`);

async function check(subject: string, test: () => Promise<string>, needed = true): Promise<void> {
  try {
    say('ok', subject, await test());
  } catch (error) {
    say(needed ? 'FAILED' : 'absent', subject, messageOf(error));
    if (needed) process.exitCode = 1;
  }
}

async function checkDevices(kind: (typeof deviceKinds)[number]): Promise<void> {
  let devices;
  try {
    devices = findDevices[kind]();
  } catch (error) {
    return say('absent', kind, messageOf(error));
  }
  for (const device of devices) {
    await check(
      `${kind} (${device.name})`,
      async () => {
        const [precision] = device.precisions;
        const gap = await selfTest(device, precision);
        const facts = `${(device.memoryBytes() / 2 ** 30).toFixed(0)} GiB; ${precision} is within ${gap.toPrecision(1)} of the CPU's float32`;
        return device.slow ? `${facts}; auto passes it over, since ${device.slow}` : facts;
      },
      !device.slow,
    );
  }
}

/** Does all that a job does, since each action has its own permission. */
async function checkStore(): Promise<string> {
  const store = await openStore();
  const folder = `doctor-${randomUUID()}`;
  const key = `${folder}/object`;
  await store.put(key, key);
  try {
    if (!(await store.names(folder)).includes('object'))
      throw new Error('it does not list an object that was just written.');
    if (String(await store.get(key)) !== key) throw new Error('it does not give back what was written.');
    await store.head(`${folder}/absent`);
    if (await store.claim(key, key))
      console.log(
        'note   store: it ignores If-None-Match, so two replicas of the API may both accept one idempotency key',
      );
  } finally {
    await store.delete(key);
  }
  await store.deleteFolder(folder);
  return `${store.location} can be written, listed, read and deleted from`;
}

async function checkRedis(url: string): Promise<string> {
  const connection = new (await import('#queue')).RedisConnection(url);
  const { redis } = connection;
  try {
    await connection.start();
    await connection.check();
    // BullMQ moves every task with a script.
    await redis.eval("return redis.call('del', KEYS[1])", 1, 'karum:probe');
    const policy = /maxmemory_policy:(\S+)/.exec(await redis.info('memory'))?.[1];
    if (policy && policy !== 'noeviction') throw new Error(`its maxmemory-policy is ${policy}. Set it to noeviction.`);
    return `${new URL(url).host} takes writes and scripts`;
  } finally {
    redis.disconnect();
  }
}

/** Prints a line for each device and server. A missing GPU is no fault; one that gives wrong numbers is. */
export async function runDoctor(flags: { installCuda?: boolean }): Promise<void> {
  if (flags.installCuda) installCuda();
  say('ok', 'node', `${process.version} on ${process.platform} ${process.arch}; cache in ${cacheFolder()}`);
  for (const kind of deviceKinds) await checkDevices(kind);
  await check('auto', async () => (await resolveDevice('auto')).description);
  await check('store', checkStore);
  const url = serviceSettings().redisUrl;
  if (url) await check('redis', () => checkRedis(url));
  else say('absent', 'redis', 'KARUM_REDIS_URL is not set; only a cluster needs it');
}
