import { existsSync } from 'node:fs';
import { link, mkdir, readFile, symlink } from 'node:fs/promises';
import { dirname, join, relative, resolve } from 'node:path';
import { getHFHubCachePath, getRepoFolderName, type ListFileEntry } from '@huggingface/hub';
import { codeOf } from '#errors';
import { writeWhole } from '#store';
import type { Contents, Origin } from './contents.js';
import { download, mirror } from './download.js';
import { bodyOf, filesAt, hashOf, latestCommit } from './hub-client.js';

/**
 * A Hugging Face repository, kept in Python's cache: refs/REVISION holds a commit, and snapshots/COMMIT holds links
 * into blobs/. The library's own caching would have two processes write one draft, and prints to standard output.
 */
export function hubOrigin(id: string, contents: Contents): Origin {
  const root = resolve(getHFHubCachePath(), getRepoFolderName({ type: 'model', name: id }));

  async function save(commit: string, file: ListFileEntry, path: string): Promise<void> {
    const blob = join(root, 'blobs', hashOf(file));
    if (!existsSync(blob)) {
      await download(blob, { label: `${id} ${file.path}`, size: file.size, body: bodyOf(id, commit, file) });
    }
    await mkdir(dirname(path), { recursive: true });
    try {
      // Windows allows symbolic links only to administrators.
      await (process.platform === 'win32' ? link(blob, path) : symlink(relative(dirname(path), blob), path));
    } catch (error) {
      if (codeOf(error) !== 'EEXIST') throw error;
    }
  }

  return {
    async pin({ revision = 'main', refresh }) {
      if (/^[0-9a-f]{40}$/.test(revision)) return revision;
      const ref = join(root, 'refs', revision);
      if (!refresh && existsSync(ref)) return (await readFile(ref, 'utf8')).trim();
      const commit = await latestCommit(id, revision);
      await writeWhole(ref, commit);
      return commit;
    },
    fetch: (commit, only) =>
      mirror({
        place: id,
        folder: join(root, 'snapshots', commit),
        contents,
        only,
        list: async () =>
          (await filesAt(id, commit)).map((file) => ({ name: file.path, saveAs: (path) => save(commit, file, path) })),
      }),
  };
}
