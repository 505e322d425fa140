import { once } from 'node:events';
import { cpSync, readdirSync, readFileSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { createServer, get } from 'node:http';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, it, vi } from 'vitest';
import { pinnedModelSchema } from './schemas.js';
import { openStore } from '#store';
import { tinyAdapter } from '../../../../test/support/adapters.js';
import { scratchFolder, tinyCheckpoint } from '../../../../test/support/checkpoints.js';
import { startHub } from '../../../../test/support/mock-hub.js';
import { lacks, startS3 } from '../../../../test/support/servers.js';
import { fetchModel, fetchTokenizer, pinModel } from './pin.js';

const pin = (id, fields = {}, options = {}) => pinModel({ name: 'tiny', id, ...fields }, options);
const contentOf = (folder) =>
  Object.fromEntries(readdirSync(folder).map((name) => [name, readFileSync(join(folder, name), 'base64')]));

beforeEach(() => void vi.stubEnv('KARUM_CACHE', scratchFolder()));
afterEach(() => {
  vi.unstubAllEnvs();
  vi.useRealTimers();
});

describe('a folder', () => {
  it('is pinned by its content, wherever it lies and whatever lies beside it', async () => {
    const [folder, copy] = [tinyCheckpoint(), tinyCheckpoint()];
    writeFileSync(join(copy, 'optimizer.pt'), 'state');
    const pinned = pinnedModelSchema.parse(await pin(folder));
    expect(await pin(copy)).toEqual({ ...pinned, id: copy });
    expect(await fetchModel(pinned)).toEqual({ folder });
  });

  it('counts its parameters and limits its sources', async () => {
    const folder = tinyCheckpoint();
    const file = readFileSync(join(folder, 'model.safetensors'));
    const parameters = (file.length - 8 - file.readUInt32LE()) / 4;
    expect(await pin(folder)).toMatchObject({ parameters, maxSourceBytes: 2047 });
  });

  it('is refused once overwritten, even with the same size and modification time', async () => {
    const folder = tinyCheckpoint();
    const path = join(folder, 'model.safetensors');
    utimesSync(path, 1000, 1000);
    // Old enough for its hashes to be remembered.
    vi.useFakeTimers({ now: Date.now() + 60_000, toFake: ['Date'] });
    const pinned = await pin(folder);
    expect(readdirSync(join(process.env.KARUM_CACHE, 'hashes'))).toHaveLength(3);
    const { ctimeMs, size } = statSync(path);
    writeFileSync(path, readFileSync(path).fill(0, size - 4));
    do utimesSync(path, 1000, 1000);
    while (statSync(path).ctimeMs === ctimeMs);
    await expect(fetchModel(pinned)).rejects.toThrow(/has changed since/);
    expect((await pin(folder)).digest).not.toBe(pinned.digest);
  });

  it('has its adapter pinned apart', async () => {
    const { folder, adapterFolder } = tinyAdapter();
    const pinned = await pin(folder, { adapter: adapterFolder });
    expect(await fetchModel(pinned)).toEqual({ folder, adapterFolder });
    cpSync(tinyAdapter('rslora').adapterFolder, adapterFolder, { recursive: true });
    await expect(fetchModel(pinned)).rejects.toThrow(/adapter has changed/);
    await expect(pin(folder, { adapter: adapterFolder })).rejects.toThrow(/base model/);
  });

  it('must have the tokens that its adapter was trained with', async () => {
    const { folder, adapterFolder } = tinyAdapter();
    const addToken = (place) => writeFileSync(join(place, 'added_tokens.json'), '{"<gap>": 383}');
    const fetch = async () => fetchModel(await pin(folder, { adapter: adapterFolder }));
    addToken(adapterFolder);
    await expect(fetch()).rejects.toThrow(/trained with the token <gap>/);
    addToken(folder);
    expect(await fetch()).toEqual({ folder, adapterFolder });
  });

  it('has no revision', async () => {
    await expect(pin(tinyCheckpoint(), { revision: 'main' })).rejects.toThrow(/only a Hugging Face id/);
  });
});

describe('a Hugging Face id', () => {
  let hub, folder, commit;
  const downloads = () => hub.requests.flatMap(({ path }) => /resolve\/\w+\/(.*)/.exec(path)?.[1] ?? []);

  beforeEach(async () => {
    hub = await startHub();
    vi.stubEnv('HF_ENDPOINT', `${hub.url}/`).stubEnv('HF_HOME', scratchFolder());
    for (const name of ['HF_HUB_CACHE', 'HUGGINGFACE_HUB_CACHE', 'HF_HUB_OFFLINE', 'HF_TOKEN'])
      vi.stubEnv(name, undefined);
    folder = tinyCheckpoint('sharded');
    writeFileSync(join(folder, 'pytorch_model.bin'), 'pickle');
    commit = hub.publish('acme/tiny', folder);
    rmSync(join(folder, 'pytorch_model.bin'));
  });
  afterEach(() => hub.close());

  it('is pinned to a commit without its weights', async () => {
    expect(await pin('acme/tiny')).toMatchObject({ revision: commit, digest: commit });
    expect(downloads()).toEqual(['config.json', 'tokenizer_config.json']);
  });

  it('gives its tokenizer without its weights', async () => {
    hub.publish('acme/subwords', tinyCheckpoint('mt5'));
    const tokenizer = await fetchTokenizer(await pin('acme/subwords'));
    expect(tokenizer.unknownCharacters('šu')).toEqual(['š']);
    expect(downloads()).toEqual(['config.json', 'tokenizer_config.json', 'spiece.model']);
  });

  it("has only the files it needs put in Python's cache, by several callers at once", async () => {
    const pinned = await pin('acme/tiny');
    const fetched = await Promise.all([fetchModel(pinned), fetchModel(pinned), fetchModel(pinned)]);
    const snapshot = join(process.env.HF_HOME, 'hub/models--acme--tiny/snapshots', commit);
    expect(fetched).toEqual(Array(3).fill({ folder: snapshot }));
    expect(contentOf(snapshot)).toEqual(contentOf(folder));
  });

  it('costs no request once cached, and moves only when refreshed', async () => {
    await fetchModel(await pin('acme/tiny'));
    const next = hub.publish('acme/tiny', tinyCheckpoint());
    hub.requests.length = 0;
    expect((await fetchModel(await pin('acme/tiny'))).folder).toContain(commit);
    expect(hub.requests).toEqual([]);
    expect((await pin('acme/tiny', {}, { refresh: true })).digest).toBe(next);
    expect((await pin('acme/tiny', { revision: commit })).digest).toBe(commit);
  });

  it('keeps nothing of a damaged download', async () => {
    const pinned = await pin('acme/tiny');
    hub.tamper = (bytes) => Buffer.from(bytes).fill(0, bytes.length - 4);
    await expect(fetchModel(pinned)).rejects.toThrow(/arrived damaged/);
    hub.tamper = (bytes) => bytes;
    expect(contentOf((await fetchModel(pinned)).folder)).toEqual(contentOf(folder));
  });

  it('can name an adapter', async () => {
    const { adapterFolder } = tinyAdapter();
    hub.publish('acme/lora', adapterFolder);
    const fetched = await fetchModel(await pin('acme/tiny', { adapter: 'acme/lora' }));
    expect(contentOf(fetched.adapterFolder)).toEqual(contentOf(adapterFolder));
  });

  it('sends HF_TOKEN', async () => {
    vi.stubEnv('HF_TOKEN', 'hf_test');
    await pin('acme/tiny');
    expect(new Set(hub.requests.map(({ authorization }) => authorization))).toEqual(new Set(['Bearer hf_test']));
  });

  it("sends a mirror's token from HF_TOKEN_PATH, and expands ~ and variables in paths", async () => {
    const home = scratchFolder();
    writeFileSync(join(home, 'secret'), 'mirror-token\n');
    vi.stubEnv('HOME', home).stubEnv('HF_HOME', '~/x').stubEnv('HF_TOKEN_PATH', '${HOME}/secret');
    expect((await fetchModel(await pin('acme/tiny'))).folder).toContain(join(home, 'x/hub'));
    expect(new Set(hub.requests.map(({ authorization }) => authorization))).toEqual(new Set(['Bearer mirror-token']));
  });

  it('waits out a 429', async () => {
    hub.intercept = (response) =>
      hub.requests.length % 2 === 1 && !!response.writeHead(429, { 'retry-after': 0 }).end();
    expect(contentOf((await fetchModel(await pin('acme/tiny'))).folder)).toEqual(contentOf(folder));
  });

  it('gives up on a hub that hangs', async () => {
    vi.stubEnv('HF_HUB_ETAG_TIMEOUT', '0.1');
    hub.intercept = () => true;
    await expect(pin('acme/tiny')).rejects.toThrow(/Could not get acme\/tiny.*Timeout/);
  });

  it('goes through the proxy that the environment names', async () => {
    const hosts = new Set();
    const proxy = createServer(({ url, headers }, response) => {
      hosts.add(new URL(url).host);
      get(url, { headers }, (answer) => answer.pipe(response.writeHead(answer.statusCode, answer.headers)));
    });
    await once(proxy.listen(0, '127.0.0.1'), 'listening');
    vi.stubEnv('http_proxy', `127.0.0.1:${proxy.address().port}`).stubEnv('no_proxy', '').stubEnv('NO_PROXY', '');
    expect((await pin('acme/tiny')).digest).toBe(commit);
    expect(hosts).toEqual(new Set([new URL(hub.url).host]));
    proxy.close();
  });

  it('uses a copy that Python made when the hub is out of reach, unless it is damaged', async () => {
    const snapshot = (await fetchModel(await pin('acme/tiny'))).folder;
    vi.stubEnv('KARUM_CACHE', scratchFolder()).stubEnv('HF_HUB_OFFLINE', '1');
    expect((await fetchModel(await pin('acme/tiny'))).folder).toBe(snapshot);
    writeFileSync(join(snapshot, 'tokenizer_config.json'), '{}');
    await expect(pin('acme/tiny')).rejects.toThrow(/undamaged/);
  });

  it('asks nothing under HF_HUB_OFFLINE', async () => {
    vi.stubEnv('HF_HUB_OFFLINE', '1');
    await expect(pin('acme/tiny')).rejects.toThrow(/HF_HUB_OFFLINE is set/);
    expect(hub.requests).toEqual([]);
  });

  it('says what to do about an unknown id, another architecture and a hub that is down', async () => {
    await expect(pin('acme/missing')).rejects.toThrow(/HTTP 404.*karum models list/);
    const other = tinyCheckpoint();
    writeFileSync(join(other, 'config.json'), '{"model_type": "whisper"}');
    hub.publish('acme/other', other);
    await expect(pin('acme/other')).rejects.toThrow(/acme\/other.*model_type is whisper/);
    expect(downloads()).toEqual(['config.json']);
    hub.close();
    await expect(pin('acme/tiny')).rejects.toThrow(/Could not get acme\/tiny/);
  });
});

describe.skipIf(lacks('models in S3', 's3'))('an s3:// prefix', () => {
  let server;
  beforeAll(async () => void (server = await startS3()));
  afterAll(() => server.close());

  async function upload(folder, prefix) {
    for (const [name, value] of Object.entries(server.env)) vi.stubEnv(name, value);
    const store = await openStore(`${server.env.KARUM_STORE}/${prefix}`);
    for (const name of readdirSync(folder)) await store.put(name, readFileSync(join(folder, name)));
    await store.put('checkpoint-1/model.safetensors', 'earlier');
    return store.location;
  }

  it('is copied into the cache', async () => {
    const folder = tinyCheckpoint('sharded');
    const fetched = await fetchModel(await pin(await upload(folder, 'a')));
    expect(contentOf(fetched.folder)).toEqual(contentOf(folder));
  });

  it('is copied again where the copy is damaged', async () => {
    const folder = tinyCheckpoint();
    const pinned = await pin(await upload(folder, 'c'));
    const copy = (await fetchModel(pinned)).folder;
    writeFileSync(join(copy, 'model.safetensors'), readFileSync(join(folder, 'model.safetensors')).fill(0, 9000, 9100));
    rmSync(join(copy, 'tokenizer_config.json'));
    expect(contentOf((await fetchModel(pinned)).folder)).toEqual(contentOf(folder));
  });

  it('is refused once overwritten', async () => {
    const pinned = await pin(await upload(tinyCheckpoint('flan'), 'b'));
    await upload(tinyCheckpoint('umt5'), 'b');
    await expect(fetchModel(pinned)).rejects.toThrow(/has changed since/);
  });
});
