import { existsSync } from 'node:fs';
import { link, readFile, symlink } from 'node:fs/promises';
import { dirname, join, relative, resolve } from 'node:path';
import type { ListFileEntry } from '@huggingface/hub';
import { makeWhole, writeWhole } from '#store';
import { hasHash } from '../integrity/file-hash.js';
import type { Contents, Origin } from './contents.js';
import { download } from './download.js';
import { bodyOf, filesAt, hashOf, latestCommit } from './hub-client.js';
import { hubCache } from './hub-settings.js';
import { mirror } from './mirror.js';

const isCommit = (revision: string) => /^[0-9a-f]{40}$/.test(revision);
const rootOf = (id: string) => resolve(hubCache(), `models--${id.replaceAll('/', '--')}`);

/** The commit that a revision had when it was last fetched, if it ever was. */
async function cachedCommit(root: string, revision: string): Promise<string | undefined> {
  const ref = join(root, 'refs', revision);
  const commit = isCommit(revision) ? revision : existsSync(ref) ? (await readFile(ref, 'utf8')).trim() : '';
  return isCommit(commit) && existsSync(join(root, 'snapshots', commit)) ? commit : undefined;
}

/** The folder with whichever of a revision's files are in the cache. */
export async function cachedSnapshot(id: string, revision = 'main'): Promise<string | undefined> {
  const commit = await cachedCommit(rootOf(id), revision);
  return commit && join(rootOf(id), 'snapshots', commit);
}

/**
 * A Hugging Face repository, kept in Python's cache: refs/REVISION holds a commit, and snapshots/COMMIT holds links
 * into blobs/. The library's own caching would have two processes write one draft, and prints to standard output.
 */
export function hubOrigin(id: string, contents: Contents): Origin {
  const root = rootOf(id);

  async function save(commit: string, file: ListFileEntry, path: string): Promise<void> {
    const blob = join(root, 'blobs', hashOf(file));
    if (!(await hasHash(blob, hashOf(file)))) {
      await download(blob, { label: `${id} ${file.path}`, size: file.size, body: bodyOf(id, commit, file) });
    }
    // Windows allows symbolic links only to administrators.
    await makeWhole(path, (draft) =>
      process.platform === 'win32' ? link(blob, draft) : symlink(relative(dirname(path), blob), draft),
    );
  }

  async function list(commit: string) {
    const files = new Map((await filesAt(id, commit)).map((file) => [file.path, file]));
    const read = async (name: string) => {
      await save(commit, files.get(name)!, join(snapshot(commit), name));
      return readFile(join(snapshot(commit), name));
    };
    return (await contents.pick([...files.keys()], id, read)).map((name) => {
      const file = files.get(name)!;
      return { name, hash: hashOf(file), saveAs: (path: string) => save(commit, file, path) };
    });
  }

  const snapshot = (commit: string) => join(root, 'snapshots', commit);
  return {
    async pin({ revision = 'main', refresh }) {
      if (isCommit(revision)) return revision;
      const cached = !refresh && (await cachedCommit(root, revision));
      if (cached) return cached;
      const commit = await latestCommit(id, revision);
      await writeWhole(join(root, 'refs', revision), commit);
      return commit;
    },
    fetch: (commit, only) =>
      mirror({ key: [id, commit, contents.kind], folder: snapshot(commit), contents, only, list: () => list(commit) }),
  };
}
