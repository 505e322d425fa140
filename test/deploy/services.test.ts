// The three services, started with the commands and variables of the rendered manifests.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { Worker } from 'bullmq';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { KarumClient } from '#karum';
import { lacks } from '../support/servers.js';
import { resolveContainer, selects } from './manifests.js';
import { openOverlay } from './pods.js';

const isMissing = ['kubectl', 'redis', 's3'].some((kind) => lacks('the deployed services', kind, { own: true }));
const services = ['api', 'reducer', 'worker'];
const patience = { timeout: 30_000 };

function deploy(overlay) {
  const site = { pods: {} };
  beforeAll(async () => {
    Object.assign(site, await openOverlay(overlay));
    site.pods.api = await site.start('api');
    site.client = new KarumClient(site.pods.api.url, { token: site.secrets.karum['api-token'] });
    const recipe = { searches: [{ type: 'sample', count: 3 }], maxNewTokens: 12 };
    const models = [site.settings.KARUM_WORKER_MODELS];
    site.job = (await site.client.submit({ texts: ['The wall fell.', 'Send the tin.'], models, recipe })).job.id;
  });
  afterAll(() => site.close?.());
  return site;
}

describe.skipIf(isMissing)('the trial overlay', () => {
  const site = deploy('trial');

  it('listens beyond loopback in a pod', () => {
    for (const service of services)
      expect(site.manifests.pod(service).spec.containers[0].args).toContain('--host=0.0.0.0');
  });

  it('completes a job, and stops cleanly', async () => {
    await Promise.all([site.start('reducer'), site.start('worker')]);
    expect(await site.client.watch(site.job)).toMatchObject({ state: 'done', report: { rows: 2, failures: [] } });
    expect(await site.stopPods()).toEqual([0, 0, 0]);
  });
});

describe.skipIf(isMissing)('the production overlay', () => {
  const site = deploy('production');
  const scalerOf = (service) => site.manifests.one('ScaledObject', `karum-${service}`).spec;

  /** What KEDA would read for each name in its formula. */
  async function depthOf(service) {
    const { triggers, advanced } = scalerOf(service);
    const depths = advanced.scalingModifiers.formula.split(' + ').map(async (name) => {
      const key = triggers.find((trigger) => trigger.name === name).metadata.listName;
      return [name, await site.redis[(await site.redis.type(key)) === 'zset' ? 'zcard' : 'llen'](key)];
    });
    return Object.fromEntries(await Promise.all(depths));
  }
  const none = { prioritized: 0, wait: 0, active: 0 };

  it.each(['worker', 'reducer'])('points KEDA at the Redis that a %s uses', (service) => {
    const { variables } = resolveContainer(
      site.manifests.pod(service).spec.containers[0],
      site.manifests,
      site.secrets,
    );
    for (const { metadata } of scalerOf(service).triggers) {
      const { passwordFromEnv, addressFromEnv, databaseIndex } = metadata;
      const url = `redis://:${variables[passwordFromEnv]}@${variables[addressFromEnv]}/${databaseIndex}`;
      expect(url).toBe(variables.KARUM_REDIS_URL);
    }
  });

  it('asks for a reducer and then for a worker, from zero of each', async () => {
    await expect.poll(() => depthOf('reducer'), patience).toEqual({ ...none, prioritized: 1 });
    expect(await depthOf('worker')).toEqual(none);
    site.pods.reducer = await site.start('reducer');
    await expect.poll(() => depthOf('worker'), patience).toEqual({ ...none, prioritized: 1 });
  });

  it('still counts a shard while it runs, and after its holder has gone silent', async () => {
    const connection = site.redis.duplicate({
      password: site.secrets.karum['redis-password'],
      maxRetriesPerRequest: null,
    });
    const options = { connection, prefix: 'karum', lockDuration: 200, stalledInterval: 200 };
    const silent = new Worker(`generate-${site.settings.KARUM_WORKER_MODELS}`, null, options);
    await silent.getNextJob('token', { block: false });
    expect(await depthOf('worker')).toEqual({ ...none, active: 1 });
    await silent.startStalledCheckTimer();
    await expect.poll(() => depthOf('worker'), patience).toEqual({ ...none, wait: 1 });
    await silent.close();
    connection.disconnect();
  });

  it('completes the job with the model that the init container converted, and asks for nothing more', async () => {
    site.pods.worker = await site.start('worker');
    expect(await site.client.watch(site.job)).toMatchObject({ state: 'done', report: { rows: 2, failures: [] } });
    expect(readdirSync(join(site.pods.worker.volumes.cache, 'karum', 'graphs'))).toHaveLength(1);
    await expect.poll(() => Promise.all([depthOf('worker'), depthOf('reducer')]), patience).toEqual([none, none]);
  });

  it('names in its alerts and dashboard only the metrics and labels that its monitors can scrape', async () => {
    const { manifests, secrets, pods } = site;
    let scraped = '';
    for (const service of services) {
      const { labels } = manifests.pod(service).metadata;
      const [{ spec }] = manifests.all('PodMonitor').filter((monitor) => selects(monitor.spec.selector, labels));
      const [{ path, authorization }] = spec.podMetricsEndpoints;
      const token = authorization && secrets[authorization.credentials.name][authorization.credentials.key];
      const response = await fetch(pods[service].url + path, {
        headers: token && { authorization: `Bearer ${token}` },
      });
      expect(response.status).toBe(200);
      scraped += await response.text();
    }
    const { panels, templating } = JSON.parse(manifests.one('ConfigMap', 'karum-dashboard').data['karum.json']);
    const queries = [
      ...manifests.one('PrometheusRule', 'karum').spec.groups.flatMap(({ rules }) => rules.map(({ expr }) => expr)),
      ...panels.flatMap(({ targets }) => targets.map(({ expr }) => expr)),
      ...templating.list.map(({ query }) => query),
    ].join('\n');
    const metrics = queries.match(/karum_\w+/g);
    const labels = queries.match(/\w+(?==~?")|(?<=by \([\w, ]*)\w+/g);
    expect(Math.min(metrics.length, labels.length)).toBeGreaterThan(10);
    expect(metrics.filter((name) => !new RegExp(`^${name}[ {]`, 'm').test(scraped))).toEqual([]);
    // Prometheus adds the namespace.
    expect(new Set(labels.filter((name) => !scraped.includes(`${name}="`)))).toEqual(new Set(['namespace']));
  });
});
