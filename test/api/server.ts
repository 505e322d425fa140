// The built `karum serve` on a free loopback port, with tiny models.
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { vi } from 'vitest';
import { KarumClient } from '#karum';
import { openJobStore } from '#karum/kinds';
import { scratchFolder, tinyCheckpoint } from '../support/checkpoints.js';
import { startKarum } from '../support/karum.js';
import { freePort } from '../support/servers.js';

export const model = tinyCheckpoint();
const models = scratchFolder();
writeFileSync(join(models, 'tiny.json'), JSON.stringify({ id: model, prefix: '' }));
writeFileSync(join(models, 'gone.json'), JSON.stringify({ id: join(models, 'secret place', 'gone'), prefix: '' }));
const shared = { KARUM_MODELS: models, KARUM_CACHE: scratchFolder(), KARUM_REDIS_URL: '', KARUM_API_TOKEN: '' };

export const freshEnv = (env = {}) => ({ ...shared, KARUM_STORE: scratchFolder(), ...env });

export const quick = { models: ['tiny'], recipe: { searches: [{ type: 'sample', count: 3 }], maxNewTokens: 12 } };

export async function startServer(args = [], env = freshEnv()) {
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  let running;

  /** Plain HTTP, since fetch would not send a Host of the test's choice. An object is sent as JSON. */
  async function call(method, path, body?, given = {}) {
    const isJson = body?.constructor === Object;
    const sent = request(url + path, {
      method,
      agent: false,
      headers: { ...(isJson && { 'content-type': 'application/json' }), ...given },
    });
    const [response] = await once(sent.end(isJson ? JSON.stringify(body) : body), 'response');
    // A refusal may come while the body is still being sent.
    sent.on('error', () => {});
    const { statusCode: status, headers } = response;
    const content = await text(response);
    const json = headers['content-type']?.startsWith('application/json') ? JSON.parse(content) : undefined;
    return { status, headers, text: content, json };
  }

  async function start() {
    running = startKarum(['serve', ...args, '--port', `${port}`], { env });
    const died = running.ended.then(({ stderr }) => Promise.reject(new Error(stderr)));
    await Promise.race([died, vi.waitFor(() => call('GET', '/healthz'), { timeout: 60_000 })]);
  }

  function stop(signal = 'SIGTERM') {
    running.child.kill(signal);
    return running.ended;
  }

  /** SIGSTOP makes it hang, and SIGCONT brings it back. */
  const signal = (name) => running.child.kill(name);

  await start();
  const client = new KarumClient(url, { token: env.KARUM_API_TOKEN });
  const upload = async (name, content) => (await client.upload(name, () => content)).id;
  const finished = async (job) => client.watch((await client.submit({ ...quick, ...job })).job.id);
  return { url, env, call, client, upload, finished, start, stop, signal, store: () => openJobStore(env.KARUM_STORE) };
}
