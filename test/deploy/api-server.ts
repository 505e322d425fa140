// A real kube-apiserver and etcd on loopback. With no controller and no node, it checks objects and runs none.
import { generateKeyPairSync, randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { scratchFolder } from '../support/checkpoints.js';
import { fileOf } from '../support/jobs.js';
import { findOrInstall, freePort, launch } from '../support/servers.js';
import { kubectl } from './manifests.js';

const flags = (values) => Object.entries(values).map(([name, value]) => `--${name}=${String(value)}`);

export async function startApiServer() {
  const [client, peer, port] = await Promise.all([freePort(), freePort(), freePort()]);
  const [clientUrl, peerUrl] = [client, peer].map((own) => `http://127.0.0.1:${own}`);
  const etcd = await launch({
    program: findOrInstall('etcd')!,
    args: (folder) =>
      flags({
        'data-dir': join(folder, 'data'),
        'listen-client-urls': clientUrl,
        'advertise-client-urls': clientUrl,
        'listen-peer-urls': peerUrl,
        'initial-advertise-peer-urls': peerUrl,
        'initial-cluster': `default=${peerUrl}`,
      }),
    ready: async () => (await fetch(`${clientUrl}/health`)).ok,
  });

  const [server, token, certificates] = [`https://127.0.0.1:${port}`, randomUUID(), scratchFolder()];
  const { privateKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });
  const key = fileOf('account.key', privateKey.export({ type: 'pkcs1', format: 'pem' }));
  const login = flags({
    server,
    token,
    'certificate-authority': join(certificates, 'apiserver.crt'),
    'cache-dir': scratchFolder(),
  });
  const run = (args: string[], input?: string) => kubectl([...login, ...args], input);
  const apiServer = await launch({
    program: findOrInstall('apiserver')!,
    args: () =>
      flags({
        'etcd-servers': clientUrl,
        'bind-address': '127.0.0.1',
        'advertise-address': '127.0.0.1',
        'secure-port': port,
        'endpoint-reconciler-type': 'none',
        'service-cluster-ip-range': '10.0.0.0/24',
        'cert-dir': certificates,
        'token-auth-file': fileOf('tokens.csv', `${token},test,test,system:masters\n`),
        'authorization-mode': 'RBAC',
        'service-account-key-file': key,
        'service-account-signing-key-file': key,
        'service-account-issuer': server,
      }),
    ready: async () => run(['get', '--raw', '/readyz']),
  });

  /** Unknown fields are errors, and so is any warning. */
  const apply = (items: object[]) =>
    run(
      ['apply', '--server-side', '--validate=strict', '--warnings-as-errors', '-f', '-'],
      JSON.stringify({ apiVersion: 'v1', kind: 'List', items }),
    );
  return { run, apply, close: () => apiServer.close().then(etcd.close) };
}
