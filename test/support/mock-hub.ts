import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';

const hash = (algorithm: string, ...parts: (string | Buffer)[]) =>
  parts.reduce((sum, part) => sum.update(part), createHash(algorithm)).digest('hex');

/** The three routes of the Hugging Face hub that Karum uses, on loopback. */
export async function startHub() {
  const heads = new Map<string, string>();
  const commits = new Map<string, Map<string, Buffer>>();
  const hub = {
    url: '',
    requests: [] as { path: string; authorization?: string }[],
    /** What a download of the weights delivers in place of them. */
    tamper: (bytes: Buffer) => bytes,
    /** May answer a request in the hub's place, or leave it hanging, and then returns true. */
    intercept: (_response: ServerResponse): boolean => false,
    /** Makes a folder's files the main branch of a repository, and returns the commit. */
    publish(id: string, folder: string): string {
      const files = new Map(readdirSync(folder).map((name) => [name, readFileSync(join(folder, name))]));
      const commit = hash('sha1', ...files.values());
      commits.set(commit, files);
      heads.set(id, commit);
      return commit;
    },
    close: () => server.close().closeAllConnections(),
  };

  function answer(path: string): string | Buffer | undefined {
    const [, id, route, revision, name] = /^(?:\/api\/models)?\/(\w+\/\w+)\/(\w+)\/(\w+)\/?(.*)$/.exec(path) ?? [];
    const commit = revision === 'main' ? heads.get(id) : revision;
    const files = commits.get(commit ?? '');
    if (!files) return undefined;
    if (route === 'revision') return JSON.stringify({ id, sha: commit });
    if (route === 'resolve') return name.endsWith('.safetensors') ? hub.tamper(files.get(name)!) : files.get(name);
    const entries = [...files].map(([file, bytes]) => ({
      type: 'file',
      path: file,
      size: bytes.length,
      oid: hash('sha1', `blob ${bytes.length}\0`, bytes),
      lfs: file.endsWith('.safetensors') ? { oid: hash('sha256', bytes) } : undefined,
    }));
    return JSON.stringify(entries);
  }

  const server = createServer(({ url = '', headers: { authorization } }, response) => {
    const [path] = url.split('?');
    hub.requests.push({ path, authorization });
    if (hub.intercept(response)) return;
    const body = answer(path);
    response.writeHead(body ? 200 : 404).end(body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  hub.url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return hub;
}
