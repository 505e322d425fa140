import { once } from 'node:events';
import { createServer } from 'node:tls';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { freePort, lacks, startRedis } from '../../../test/support/servers.js';
import { RedisConnection } from './connection.js';

const cleanUps = [];
afterEach(() => Promise.all(cleanUps.splice(0).map((cleanUp) => cleanUp())));

function connect(url) {
  const connection = new RedisConnection(url);
  cleanUps.push(() => connection.redis.disconnect());
  return connection;
}

describe.skipIf(lacks('the connection', 'redis', { own: true }))('a Redis', () => {
  async function urlOf(args?) {
    const server = await startRedis({ own: true, args });
    cleanUps.push(() => server.close());
    return server.env.KARUM_REDIS_URL;
  }

  it('that refuses the database is not used', async () => {
    const connection = connect(`${await urlOf()}/99`);
    await expect(connection.start()).rejects.toThrow('refuses the database number');
    await expect(connection.check()).rejects.toThrow('Redis');
  });

  it('that is a cluster is not used', async () => {
    const connection = connect(await urlOf(['--cluster-enabled', 'yes', '--cluster-port', `${await freePort()}`]));
    await expect(connection.start()).rejects.toThrow('names a Redis Cluster');
  });

  it('that is full fails the check, with the reason', async () => {
    const connection = connect(await urlOf(['--maxmemory', '1']));
    await connection.start();
    await expect(connection.check()).rejects.toThrow(/refuses to store anything: OOM/);
  });
});

it('sends the name of the host over TLS', async () => {
  const SNICallback = vi.fn((_, answer) => answer(new Error('no certificate')));
  const server = createServer({ SNICallback }).listen(0, 'localhost');
  cleanUps.push(() => server.close());
  await once(server, 'listening');
  await connect(`rediss://localhost:${server.address().port}`).start();
  expect(SNICallback.mock.calls[0][0]).toBe('localhost');
});
