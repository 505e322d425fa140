import { randomUUID } from 'node:crypto';
import { deviceKinds, findDevices, resolveDevice, selfTest } from '#engine';
import { messageOf } from '#errors';
import { serviceSettings } from '#service';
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

async function checkStore(): Promise<string> {
  const store = await openStore();
  const key = `doctor-${randomUUID()}`;
  await store.put(key, key);
  await store.delete(key);
  return `${store.location} can be written`;
}

async function checkRedis(url: string): Promise<string> {
  const { Redis } = await import('ioredis');
  const redis = new Redis(url, { retryStrategy: null, commandTimeout: 5000, maxRetriesPerRequest: 0 });
  const broken = new Promise<never>((_, reject) => redis.on('error', reject));
  try {
    const policy = /maxmemory_policy:(\S+)/.exec(await Promise.race([redis.info('memory'), broken]))?.[1];
    if (policy && policy !== 'noeviction') throw new Error(`its maxmemory-policy is ${policy}. Set it to noeviction.`);
    return `${new URL(url).host} answers`;
  } finally {
    redis.disconnect();
  }
}

/** Prints a line for each device and server. A missing GPU is no fault; one that gives wrong numbers is. */
export async function runDoctor(): Promise<void> {
  say('ok', 'node', `${process.version} on ${process.platform} ${process.arch}; cache in ${cacheFolder()}`);
  for (const kind of deviceKinds) await checkDevices(kind);
  await check('auto', async () => (await resolveDevice('auto')).description);
  await check('store', checkStore);
  const url = serviceSettings().redisUrl;
  if (url) await check('redis', () => checkRedis(url));
  else say('absent', 'redis', 'KARUM_REDIS_URL is not set; only a cluster needs it');
}
