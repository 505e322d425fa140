import { setTimeout } from 'node:timers/promises';
import type { Dispatcher } from 'undici';
import { hubToken, patience, proxyFor } from './hub-settings.js';

const passingFaults = [429, 500, 502, 503, 504];
const retries = 5;
const longestWaitSeconds = 300;

const dispatchers = new Map<string, Dispatcher>();

/** A `fetch` for the hub, with the token, proxies, a time limit on silence, and retries when the hub is busy. */
export function hubFetch(request: Parameters<typeof patience>[0]): typeof fetch {
  return async (url, init) => {
    // Loaded here, so that a model in the cache starts without it.
    const undici = await import('undici');
    const timeout = patience(request);
    const proxies = { httpProxy: proxyFor('http'), httpsProxy: proxyFor('https') };
    const options = { ...proxies, headersTimeout: timeout, bodyTimeout: timeout, connect: { timeout } };
    const key = JSON.stringify(options);
    const Agent = proxies.httpProxy || proxies.httpsProxy ? undici.EnvHttpProxyAgent : undici.Agent;
    if (!dispatchers.has(key)) dispatchers.set(key, new Agent(options));
    const headers = Object.fromEntries(new Headers(init?.headers));
    // The hub's library would refuse a mirror's token for not starting with hf_.
    const token = hubToken();
    if (token) headers.authorization = `Bearer ${token}`;
    for (let attempt = 0; ; attempt++) {
      const response = await undici.fetch(url as string, { headers, dispatcher: dispatchers.get(key) });
      const asked = response.headers.get('retry-after') ?? '';
      const seconds = /^\d+$/.test(asked) ? Number(asked) : Math.min(2 ** attempt, 8);
      const isFinal = !passingFaults.includes(response.status) || attempt === retries || seconds > longestWaitSeconds;
      if (isFinal) return response as unknown as Response;
      await response.body?.cancel();
      await setTimeout(1000 * seconds);
    }
  };
}
