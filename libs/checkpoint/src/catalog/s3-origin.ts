import { join } from 'node:path';
import { cacheFolder, type ObjectInfo, openStore } from '#store';
import { digestOf } from '../integrity/file-hash.js';
import { changedSincePinned, type Contents, type Origin } from './contents.js';
import { download } from './download.js';
import { mirror } from './mirror.js';

export async function s3Origin(place: string, contents: Contents): Promise<Origin> {
  const store = await openStore(place);

  async function list(): Promise<{ objects: ObjectInfo[]; digest: string }> {
    const found = new Map<string, ObjectInfo>();
    for await (const object of store.list('')) if (!object.key.includes('/')) found.set(object.key, object);
    const read = async (key: string) => (await store.get(key)) ?? Buffer.alloc(0);
    const objects = (await contents.pick([...found.keys()], place, read)).map((key) => found.get(key)!);
    return { objects, digest: digestOf(objects.map(({ key, size, etag }) => [key, size, etag])) };
  }

  async function* bodyOf({ key, etag }: ObjectInfo): AsyncIterable<Uint8Array> {
    yield* (await store.stream(key)) ?? [];
    // The object may have been overwritten since it was listed.
    if ((await store.head(key))?.etag !== etag) throw changedSincePinned(place);
  }

  async function filesAt(digest: string) {
    const now = await list();
    if (now.digest !== digest) throw changedSincePinned(place);
    return now.objects.map((object) => ({
      name: object.key,
      saveAs: (path: string) => download(path, { label: object.key, size: object.size, body: bodyOf(object) }),
    }));
  }

  return {
    pin: async () => (await list()).digest,
    fetch: (digest, only) =>
      mirror({ key: [digest], folder: join(cacheFolder(), 's3', digest), contents, only, list: () => filesAt(digest) }),
  };
}
