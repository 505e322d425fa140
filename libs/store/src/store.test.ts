import { spawnSync } from 'node:child_process';
import { randomBytes, randomUUID } from 'node:crypto';
import { mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { hostname, tmpdir } from 'node:os';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { afterAll, beforeAll, describe, expect, it, vi } from 'vitest';
import { lacks, startS3 } from '../../../test/support/servers.js';
import { openObject, openStore } from './locations.js';
import { StoreError } from '#errors';
import { writeWhole } from './write-whole.js';

const scratch = mkdtempSync(join(tmpdir(), 'karum-store-'));
afterAll(() => rmSync(scratch, { recursive: true }));

function behavesAsAStore(root) {
  const fresh = () => openStore(`${root()}/${randomUUID()}`);

  it('gives back what was put, and nothing for what was not', async () => {
    const store = await fresh();
    await store.put('a/šu ma+1.txt', 'kù');
    await store.put('empty', '');
    expect(String(await store.get('a/šu ma+1.txt'))).toBe('kù');
    expect(await store.get('empty')).toHaveLength(0);
    expect(await Promise.all([store.get('b'), store.head('b'), store.stream('b')])).toEqual(Array(3).fill(undefined));
    const { store: parent, key } = await openObject(`${store.location}/a/šu ma+1.txt`);
    expect(await parent.head(key)).toMatchObject({ size: 3 });
  });

  it('streams an object of several parts', async () => {
    const store = await fresh();
    const parts = [randomBytes(6 << 20), randomBytes(1 << 20)];
    await store.put('big', Readable.from(parts));
    expect((await buffer(await store.stream('big'))).equals(Buffer.concat(parts))).toBe(true);
  });

  it('keeps the old object when a body breaks off', async () => {
    const store = await fresh();
    await store.put('x', 'old');
    async function* broken() {
      yield 'new';
      throw new RangeError('broke');
    }
    await expect(store.put('x', broken())).rejects.toThrow(RangeError);
    expect(String(await store.get('x'))).toBe('old');
    expect(await store.names('')).toEqual(['x']);
  });

  it('lists and deletes a folder, and not its namesakes', async () => {
    const store = await fresh();
    for (const key of ['j/1', 'j/2', 'j/sub/3', 'j2/4']) await store.put(key, key);
    const listed = await Readable.from(store.list('j')).toArray();
    expect(listed.map(({ key, size }) => `${key} ${size}`)).toEqual(['j/1 3', 'j/2 3', 'j/sub/3 7']);
    expect(await store.names('j')).toEqual(['1', '2', 'sub']);
    expect(await store.names('j', '1')).toEqual(['2', 'sub']);
    await store.put('j/1', 'new');
    expect((await store.head('j/1')).etag).not.toBe(listed[0].etag);
    await store.deleteFolder('j');
    await store.delete('j/1');
    expect(await store.names('')).toEqual(['j2']);
  });
}

describe('a folder store', () => {
  behavesAsAStore(() => scratch);

  it("removes a killed writer's draft and leaves a live one's", async () => {
    const folder = mkdtempSync(join(scratch, 'drafts-'));
    const [dead, live] = [spawnSync('true').pid, process.pid].map(
      (pid) => `.karum-${hostname()}-${pid}-${randomUUID()}`,
    );
    for (const name of [dead, live]) writeFileSync(join(folder, name), 'half');
    await writeWhole(join(folder, 'out'), 'whole');
    expect(readdirSync(folder).sort()).toEqual([live, 'out']);
  });
});

describe.skipIf(lacks('the S3 store', 's3', { own: true }))('an S3 store', () => {
  let server;
  beforeAll(async () => {
    server = await startS3({ own: true });
    for (const [name, value] of Object.entries(server.env)) vi.stubEnv(name, value);
  });
  afterAll(() => server.close());

  behavesAsAStore(() => server.env.KARUM_STORE);

  it('names a bucket that does not exist', async () => {
    await expect((await openStore('s3://absent/x')).get('a')).rejects.toThrow(
      /s3:\/\/absent\/x\/a \(NoSuchBucket.*\)\. Check the bucket/,
    );
  });

  it('finishes many writes and a broken download after an outage', async () => {
    const store = await openStore();
    const big = randomBytes(32 << 20);
    await store.put('big', big);
    const download = await store.stream('big');
    await server.stop();
    const writes = Promise.all(Array.from({ length: 150 }, (_, i) => store.put(`many/${i}`, 'x')));
    const [bytes] = await Promise.all([buffer(download), writes, server.restart()]);
    expect(bytes.equals(big)).toBe(true);
    expect(await store.names('many')).toHaveLength(150);
  });

  it('ends in an error when the server stays down', async () => {
    vi.stubEnv('AWS_MAX_ATTEMPTS', '2');
    await server.stop();
    await expect((await openStore()).put('a', 'b')).rejects.toThrow(StoreError);
  });
});

it('names the path and the cure when the disk is full, and takes that for no passing fault', async () => {
  const store = await openStore(mkdtempSync(join(tmpdir(), 'karum-full-')));
  const full = Object.assign(new Error('ENOSPC: no space left on device, write'), { code: 'ENOSPC', syscall: 'write' });
  const body = new Readable({ read: () => void body.destroy(full) });
  await expect(store.put('jobs/a/input', body)).rejects.toMatchObject({
    name: 'StoreRefusedError',
    message: expect.stringMatching(/jobs.a.input: ENOSPC.*karum storage free/),
  });
  rmSync(store.location, { recursive: true });
});
