// The API alone in front of Redis and S3, with a token.
import { afterAll, beforeAll, describe, expect, it, vi } from 'vitest';
import { openStore } from '#store';
import { Sessions } from '../../dist/apps/api/src/access/sessions.js';
import { startKarum } from '../support/karum.js';
import { lacks, startRedis, startS3 } from '../support/servers.js';
import { freshEnv, quick, startServer } from './server.js';

it.each([
  [['--host', '0.0.0.0'], {}, /Set KARUM_API_TOKEN/],
  [['api'], {}, /Set KARUM_REDIS_URL/],
  [['reducer', '--threads', '1'], { KARUM_REDIS_URL: 'redis://127.0.0.1:1' }, /--threads is for karum serve worker/],
])('karum serve %j refuses to start', async (args, env, message) => {
  const { status, stderr } = await startKarum(['serve', ...args], { env: freshEnv(env) }).ended;
  expect([status, stderr]).toEqual([2, expect.stringMatching(message)]);
});

describe.skipIf(lacks('the API of a cluster', 'redis') || lacks('the API of a cluster', 's3', { own: true }))(
  'karum serve api',
  () => {
    const token = 'a-long-secret-token';
    const bearer = { authorization: `Bearer ${token}` };
    let server, services, bucket;

    beforeAll(async () => {
      services = await Promise.all([startRedis(), startS3({ own: true })]);
      const env = Object.assign({}, ...services.map((service) => service.env));
      for (const name in env) vi.stubEnv(name, env[name]);
      bucket = env.KARUM_STORE.replace(/\/store$/, '');
      const store = await openStore(bucket);
      for (const key of ['in/a.txt', 'inner/a.txt']) await store.put(key, 'One.\n');
      await store.put(`store/uploads/${Date.now() - 25 * 3600e3}-${'0'.repeat(32)}/content`, 'old');
      const KARUM_INPUT_PREFIXES = `${bucket}/in, ${bucket}/store`;
      server = await startServer(
        ['api', '--precision', 'float32'],
        freshEnv({ ...env, AWS_MAX_ATTEMPTS: '1', KARUM_API_TOKEN: token, KARUM_INPUT_PREFIXES }),
      );
    });
    afterAll(async () => {
      await server.stop();
      await Promise.all(services.map((service) => service.close()));
    });

    const statusOf = async (path, headers, method = 'GET') =>
      (await server.call(method, path, undefined, headers)).status;

    it.each([
      ['/v1/jobs', {}, 401],
      ['/V1/Jobs', {}, 401],
      ['/metrics', {}, 401],
      [`/v1/jobs?token=${token}`, {}, 401],
      ['/v1/jobs', { authorization: `Bearer ${token}x` }, 401],
      ['/v1/jobs', { ...bearer, host: 'karum.example' }, 200],
      ['/readyz', {}, 200],
      ['/docs', {}, 200],
    ])('answers %s with the headers %j by %i', async (path, headers, status) => {
      expect(await statusOf(path, headers)).toBe(status);
    });

    it("trades the token for a cookie that only the server's own pages can use", async () => {
      const [set] = (await server.call('POST', '/v1/session', undefined, bearer)).headers['set-cookie'];
      expect(set).toMatch(/HttpOnly; SameSite=Strict/);
      expect(set).not.toContain(token);
      const cookie = set.split(';')[0];
      expect(await statusOf('/v1/jobs', { cookie, origin: server.url })).toBe(200);
      expect(await statusOf('/v1/files', { cookie, origin: 'http://127.0.0.1:1' }, 'POST')).toBe(403);
      expect(await statusOf('/v1/session', { cookie }, 'POST')).toBe(401);
    });

    it('refuses a session that has expired or is of another token, and one that another replica has ended', async () => {
      const store = await server.store();
      const sessions = new Sessions({ token }, { store });
      const statusWith = (value) => statusOf('/v1/jobs', { cookie: `${sessions.cookieName}=${value}` });
      expect(await statusWith(sessions.open(Date.now() - 1))).toBe(401);
      expect(await statusWith(new Sessions({ token: 'other' }, { store }).open())).toBe(401);

      const [ended, kept] = [sessions.open(), sessions.open()];
      expect(await statusWith(ended)).toBe(200);
      await store.put(`signed-out/${Date.now() - 1}-${'0'.repeat(36)}`, '');
      const replica = await startServer(['api'], server.env);
      const cookie = `${sessions.cookieName}=${ended}`;
      try {
        expect((await replica.call('DELETE', '/v1/session', undefined, { cookie })).status).toBe(204);
        await expect.poll(() => store.names('signed-out'), { timeout: 20_000 }).toEqual([ended.split('.')[0]]);
      } finally {
        await replica.stop();
      }
      expect([await statusWith(ended), await statusWith(kept)]).toEqual([401, 200]);
    });

    it('takes an object under an allowed prefix, and says that its model has no worker', async () => {
      const { job } = await server.client.submit({ ...quick, object: `${bucket}/in/a.txt` });
      expect(job).toMatchObject({ name: 'a.txt', waitingFor: ['tiny'], settings: { precision: 'float32' } });
      const { stdout } = await startKarum(['jobs', 'status', job.id, '--server', server.url], { env: server.env })
        .ended;
      expect(stdout).toContain('No worker serves tiny');
    });

    it.each(['inner/a.txt', 'in/../inner/a.txt', 'in//a.txt', 'in/..\\inner/a.txt', 'store/jobs/a'])(
      'refuses the object %s',
      async (key) => {
        await expect(server.client.submit({ ...quick, object: `${bucket}/${key}` })).rejects.toMatchObject({
          status: 403,
        });
      },
    );

    it('removes uploads that have expired, and keeps the others', async () => {
      const id = await server.upload('a.txt', 'Two.\n');
      await expect.poll(async () => (await server.store()).names('uploads')).toEqual([id]);
      expect((await server.client.submit({ ...quick, file: id })).created).toBe(true);
    });

    it('is alive but not ready while the store is away, and does not say where the store is', async () => {
      await services[1].stop();
      const { status, text } = await server.call('GET', '/v1/jobs', undefined, bearer);
      expect([status, text.includes(bucket)]).toEqual([503, false]);
      expect([await statusOf('/healthz'), await statusOf('/readyz')]).toEqual([200, 503]);
    });

    it('stops on SIGTERM, having logged JSON with no secret', async () => {
      const { status, stderr } = await server.stop();
      expect(status).toBe(0);
      const logged = stderr
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line));
      expect(logged).toContainEqual(
        expect.objectContaining({ route: '/v1/jobs', status: 201, job: expect.any(String) }),
      );
      expect(stderr).not.toContain(token);
    });
  },
);
