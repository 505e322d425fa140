// Two browsers on one job, each through its own replica of the API, over Redis and S3.
import { afterAll, beforeAll, describe, expect, it, vi } from 'vitest';
import { freshEnv, startServer } from '../api/server.js';
import { run, submit } from '../support/jobs.js';
import { lacks, startRedis, startS3 } from '../support/servers.js';
import { lacksBrowser, launch } from './browser.js';
import { poll, reviewer } from './reviewer.js';

describe.skipIf(lacksBrowser() || lacks('two reviewers', 'redis') || lacks('two reviewers', 's3'))(
  'two reviewers',
  () => {
    let browser, services, replicas, id;
    beforeAll(async () => {
      [browser, ...services] = await Promise.all([launch(), startRedis(), startS3()]);
      const env = Object.assign({}, ...services.map((service) => service.env));
      for (const name in env) vi.stubEnv(name, env[name]);
      replicas = await Promise.all([0, 1].map(() => startServer(['api'], freshEnv(env))));
      const store = await replicas[0].store();
      id = await submit(store, ['one', 'two', 'three'], { attended: true });
      await run(store, id);
    });
    afterAll(async () => {
      await Promise.all([browser?.close(), ...replicas.map((replica) => replica.stop())]);
      await Promise.all(services.map((service) => service.close()));
    });

    it("see each other's work, and both texts when one writes on a stale version", async () => {
      const [a, b] = await Promise.all(replicas.map((replica) => reviewer(browser, replica, id)));
      await a.press('j', 'Enter');
      await a.box.fill('eins');
      await a.press('Control+Enter');
      await poll(b.translations).toEqual(['eins', 'TWO', 'THREE']);

      // B hears no news from here on, so only the server can stop the writes.
      let release = await b.hold('**/changes');
      await a.box.fill('zwei');
      await a.press('Control+s');
      await a.button('Row 2, segment 1, corrected').waitFor();
      await b.button(/^Row 2, /).click();
      await b.button('Mark as right').click();
      await b.see('Someone else changed this segment');
      release();
      await poll(() => b.texts('.conflict dd')).toEqual(['zwei', 'TWO']);
      expect(await b.barriers()).toEqual([]);
      await b.press('Control+Enter');
      await b.box.fill('dos');
      expect(await replicas[0].client.changes(id)).toEqual({ changes: 2 });
      await b.button('Replace with yours').click();
      await b.button('Row 2, segment 1, corrected').waitFor();

      await poll(() => a.box.inputValue()).toBe('dos');
      await poll(() => a.texts('[aria-label=History] .text')).toEqual(['dos', 'zwei', 'TWO']);
      release = await b.hold('**/changes');
      await a.button('Undo').click();
      await poll(a.translations).toEqual(['eins', 'zwei', 'THREE']);
      await b.button('Withdraw correction').click();
      await b.see('Nothing was written');
      release();
      await poll(b.translations).toEqual(['eins', 'zwei', 'THREE']);
      expect([a.faults, b.faults]).toEqual([[], []]);
    });

    it('cannot both replace one version, though they write at the same moment', async () => {
      const place = { position: 2, segment: 0 };
      for (let version = 0; version < 5; version++) {
        const writes = replicas.map(({ client }, i) => client.correct(id, place, `${version} by ${i}`, version));
        const results = await Promise.all(writes.map((write) => write.catch((error) => error)));
        expect(results.filter(({ status }) => status === 409)).toHaveLength(1);
        const { versions } = await replicas[1].client.history(id, place);
        expect(results).toContainEqual(expect.objectContaining({ translation: versions[0].translation }));
      }
    });
  },
);
