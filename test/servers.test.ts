import { once } from 'node:events';
import { connect } from 'node:net';
import { expect, it } from 'vitest';
import { lacks, startRedis } from './support/servers.js';

it.skipIf(lacks('the Redis server', 'redis', { own: true }))('restarts Redis empty on the same port', async () => {
  const redis = await startRedis({ own: true });
  async function ask(command) {
    const socket = connect(Number(new URL(redis.env.KARUM_REDIS_URL).port), '127.0.0.1');
    socket.write(`${command}\r\n`);
    const [reply] = await once(socket, 'data').finally(() => socket.destroy());
    return String(reply).trim();
  }
  expect(await ask('INCR n')).toBe(':1');
  await redis.restart();
  expect(await ask('INCR n')).toBe(':1');
  await redis.close();
  await expect(ask('PING')).rejects.toThrow('ECONNREFUSED');
});
