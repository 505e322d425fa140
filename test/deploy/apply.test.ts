import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { lacks } from '../support/servers.js';
import { startApiServer } from './api-server.js';
import { definitions } from './definitions.js';
import { overlays, render, resolveContainer, selects } from './manifests.js';

const isMissing = ['kubectl', 'etcd', 'apiserver'].some((kind) => lacks('the Kubernetes manifests', kind));

describe.skipIf(isMissing)('a real API server', () => {
  let server;
  beforeAll(async () => {
    server = await startApiServer();
    server.apply(definitions);
    server.run(['wait', '--for=condition=Established', 'crd', '--all']);
  });
  afterAll(() => server?.close());

  it.each(overlays)('takes the overlay %s with no warning', (overlay) => {
    const { objects } = render(overlay);
    expect(server.apply(objects).match(/ serverside-applied$/gm)).toHaveLength(objects.length);
  });

  it.each([
    ['a pod that may run as root', /PodSecurity/, ({ pod }) => delete pod('api').spec.securityContext.runAsNonRoot],
    ['a misspelt field', /minReplica\b/, ({ all }) => (all('ScaledObject')[0].spec.minReplica = 0)],
  ])('refuses %s', (_, message, spoil) => {
    const manifests = render('production');
    spoil(manifests);
    expect(() => server.apply(manifests.objects)).toThrow(message);
  });
});

describe.skipIf(isMissing).each(overlays)('the overlay %s', (overlay) => {
  let manifests, pods;
  beforeAll(() => {
    manifests = render(overlay);
    pods = manifests.objects.flatMap(({ spec }) => spec?.template ?? []);
  });

  it('holds no secret, and gives the API a token that must be there', () => {
    expect(manifests.all('Secret')).toEqual([]);
    expect(manifests.pod('api').spec.containers[0].env).toContainEqual({
      name: 'KARUM_API_TOKEN',
      valueFrom: { secretKeyRef: { name: 'karum', key: 'api-token' } },
    });
  });

  it("keeps Services' variables out of every pod", () => {
    expect(new Set(pods.map(({ spec }) => spec.enableServiceLinks))).toEqual(new Set([false]));
  });

  it('has a pod for every selector', () => {
    const selectors = [
      ...manifests.all('Service').map(({ spec }) => ({ matchLabels: spec.selector })),
      ...['PodDisruptionBudget', 'PodMonitor'].flatMap(manifests.all).map(({ spec }) => spec.selector),
      ...manifests.all('NetworkPolicy').map(({ spec }) => spec.podSelector),
    ];
    expect(selectors.filter((selector) => !pods.some(({ metadata }) => selects(selector, metadata.labels)))).toEqual(
      [],
    );
  });

  it('has a trainer that takes training jobs in place of the model of the settings', () => {
    const secrets = { karum: {}, 'karum-store': {} };
    const { variables } = resolveContainer(manifests.pod('trainer').spec.containers[0], manifests, secrets);
    expect(variables.KARUM_WORKER_MODELS).toBe('@train,@trained');
  });

  it.each(['worker', 'trainer', 'reducer'])('lets a %s hand back its tasks before it is killed', (service) => {
    const grace = Number(manifests.one('ConfigMap', 'karum-settings').data.KARUM_GRACE_SECONDS);
    expect(manifests.pod(service).spec.terminationGracePeriodSeconds).toBeGreaterThan(grace + 15);
  });
});
