// An overlay's pods as processes of this machine. What differs from a cluster is all in this file: the servers'
// addresses, no TLS, a tiny model on the CPU, volumes as scratch folders, and a loopback port for each pod.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Redis } from 'ioredis';
import { vi } from 'vitest';
import { scratchFolder, tinyCheckpoint } from '../support/checkpoints.js';
import { startKarum } from '../support/karum.js';
import { freePort, startRedis, startS3 } from '../support/servers.js';
import { render, resolveContainer } from './manifests.js';

export async function openOverlay(overlay: string) {
  const manifests = render(overlay);
  const servers = await Promise.all([startRedis({ own: true }), startS3()]);
  const [{ KARUM_REDIS_URL }, { KARUM_STORE, AWS_ENDPOINT_URL, ...keys }] = servers.map(({ env }) => env);
  const secrets = { karum: { 'api-token': 'token-of-the-test', 'redis-password': 'password' }, 'karum-store': keys };
  const redis = new Redis(KARUM_REDIS_URL);
  await redis.config('SET', 'requirepass', secrets.karum['redis-password']);

  const settings = manifests.one('ConfigMap', 'karum-settings').data;
  const REDIS_ADDRESS = new URL(KARUM_REDIS_URL).host;
  const here = {
    KARUM_STORE,
    AWS_ENDPOINT_URL,
    REDIS_ADDRESS,
    REDIS_SCHEME: 'redis',
    DEVICE: 'cpu',
    PRECISION: 'int8',
  };
  // Only what the overlay sets is replaced, so a setting that it lacks stays missing.
  for (const [name, value] of Object.entries(here)) if (name in settings) settings[name] = value;
  const id = tinyCheckpoint();
  const running = [];

  function makeVolume({ configMap }) {
    const folder = scratchFolder();
    for (const [name, text] of Object.entries(configMap ? manifests.one('ConfigMap', configMap.name).data : {})) {
      writeFileSync(join(folder, name), JSON.stringify({ ...JSON.parse(text), id }));
    }
    return folder;
  }

  function run(container, volumes, port?) {
    const { variables, args } = resolveContainer(container, manifests, secrets);
    for (const [key, value] of Object.entries(variables)) {
      const mount = container.volumeMounts.find(({ mountPath }) => value.startsWith(mountPath));
      if (mount) variables[key] = value.replace(mount.mountPath, volumes[mount.name]);
    }
    const loopback = { '--host=0.0.0.0': '--host=127.0.0.1' };
    if (port) loopback[`--port=${container.ports[0].containerPort}`] = `--port=${port}`;
    return startKarum(
      args.map((arg) => loopback[arg] ?? arg),
      { env: variables },
    );
  }

  /** Runs the init containers, then the service, and waits until each of its probes passes. */
  async function start(service) {
    const { initContainers = [], containers, volumes: declared } = manifests.pod(service).spec;
    const volumes = Object.fromEntries(declared.map((volume) => [volume.name, makeVolume(volume)]));
    for (const container of initContainers) {
      const { status, stderr } = await run(container, volumes).ended;
      if (status !== 0) throw new Error(stderr);
    }
    const port = await freePort();
    const url = `http://127.0.0.1:${port}`;
    const process = run(containers[0], volumes, port);
    running.push(process);
    const probe = async () => {
      for (const kind of ['startupProbe', 'livenessProbe', 'readinessProbe']) {
        if (!(await fetch(url + containers[0][kind].httpGet.path)).ok) throw new Error(`${service} fails its ${kind}`);
      }
    };
    const died = process.ended.then(({ stderr }) => Promise.reject(new Error(stderr)));
    await Promise.race([died, vi.waitFor(probe, { timeout: 60_000, interval: 200 })]);
    return { url, volumes };
  }

  async function stopPods() {
    for (const { child } of running) child.kill('SIGTERM');
    return Promise.all(running.map(async ({ ended }) => (await ended).status));
  }

  async function close() {
    await stopPods();
    redis.disconnect();
    await Promise.all(servers.map((server) => server.close()));
  }

  return { manifests, secrets, settings, redis, start, stopPods, close };
}
