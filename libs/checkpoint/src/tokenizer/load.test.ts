import { copyFileSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { scratchFolder, tinyCheckpoint } from '../../../../test/support/checkpoints.js';
import { recordedModel } from '../../../../test/support/recorded-models.js';
import { modelContents } from '../catalog/contents.js';
import { hubOrigin } from '../catalog/hub-origin.js';
import { loadTokenizer } from './load.js';

const recorded = JSON.parse(readFileSync('test/fixtures/tokens.json', 'utf8'));

/** A folder with some of a published model's files, and none of its weights. */
async function published(model, files, settings = {}) {
  const names = ['config.json', ...files];
  const origin = hubOrigin(model, {
    ...modelContents,
    kind: names.join(),
    pick: async () => names,
    isComplete: (has) => names.every((name) => has.includes(name)),
  });
  const snapshot = await origin.fetch(await origin.pin({}));
  const folder = scratchFolder();
  for (const name of names) copyFileSync(join(snapshot, name), join(folder, name));
  writeFileSync(join(folder, 'tokenizer_config.json'), JSON.stringify(settings));
  return folder;
}

const t5 = async (file = 'tokenizer.json') => loadTokenizer(await published('google-t5/t5-small', [file]));
const bytes = () => loadTokenizer(tinyCheckpoint('byt5'));

it.each(recorded)('encodes and decodes as Transformers does: $name', async ({ model, files, settings, rows }) => {
  const tokenizer = await loadTokenizer(await published(model, files, settings));
  const ours = rows.map(({ text, tokens }) => ({
    text,
    tokens: tokenizer.encode(text),
    decoded: tokenizer.decode(tokens),
  }));
  expect(ours).toEqual(rows);
});

describe.each([
  ['bytes', bytes],
  ['tokenizer.json', t5],
  ['spiece.model', () => t5('spiece.model')],
])('%s', (_, load) => {
  it('leaves the spaces before punctuation alone', async () => {
    const tokenizer = await load();
    expect(tokenizer.decode(tokenizer.encode('Tu viens ? Oui !'))).toBe('Tu viens ? Oui !');
  });

  it.each(['</s>', '<pad>', '<extra_id_0>'])('reads %s in a source as text', async (marker) => {
    const tokenizer = await load();
    const tokens = tokenizer.encode(`a ${marker} b`);
    expect(tokens.filter((token) => [0, 1, 259, 32_099].includes(token))).toEqual([1]);
    expect(tokenizer.decode(tokens)).toContain(marker.slice(1));
  });

  it('decodes control tokens, and ids past the vocabulary, as nothing', async () => {
    expect((await load()).decode(Int32Array.of(0, 2, 32_099, 32_127, 1))).toBe('');
  });
});

describe('bytes', () => {
  it('drops invalid UTF-8', async () => {
    expect((await bytes()).decode([0x63, 0xc3, 0xb3, 0xc3].map((byte) => byte + 3))).toBe('có');
  });

  it('gives back any text', async () => {
    const tokenizer = await bytes();
    const texts = fc.string({ unit: fc.oneof(fc.constantFrom('\uFFFD', '\uFEFF'), fc.string({ unit: 'binary' })) });
    await fc.assert(
      fc.property(texts, (text) => {
        expect(tokenizer.decode(tokenizer.encode(text))).toBe(text);
      }),
    );
  });

  it('reads the added tokens of an old folder, and its class from config.json', async () => {
    const folder = tinyCheckpoint('byt5');
    rmSync(join(folder, 'tokenizer_config.json'));
    writeFileSync(join(folder, 'added_tokens.json'), '{"<extra_id_0>": 259, "<gap>": 384}');
    const tokenizer = await loadTokenizer(folder);
    expect(tokenizer.encode('a<gap>')).toEqual([100, 384, 1]);
    expect(tokenizer.decode([100, 384, 259])).toBe('a<gap>');
  });

  it('refuses an added token that is too long to be matched, naming its file', async () => {
    const folder = tinyCheckpoint('byt5');
    rmSync(join(folder, 'tokenizer_config.json'));
    writeFileSync(join(folder, 'added_tokens.json'), JSON.stringify({ ['a'.repeat(1001)]: 384 }));
    await expect(loadTokenizer(folder)).rejects.toThrow('added_tokens.json');
  });
});

describe('subwords', () => {
  it('names each unknown character once', async () => {
    expect((await t5()).unknownCharacters('šu-ma ṣa šé 𒀭')).toEqual(['š', 'ṣ', '𒀭']);
  });

  it('reads a spiece.model that has no normalisation rules', async () => {
    const tokenizer = await loadTokenizer(tinyCheckpoint('mt5'));
    for (const { source, sourceTokens } of recordedModel('mt5').forced) {
      expect(tokenizer.encode(source)).toEqual(sourceTokens);
    }
  });

  function withJson(changes) {
    const folder = tinyCheckpoint('mt5');
    const vocab = ['<pad>', '</s>', '<unk>', '▁', 'a', '<0xC3>', '<0xA9>'].map((piece) => [piece, -1]);
    const json = {
      pre_tokenizer: { type: 'Metaspace', replacement: '▁' },
      model: { vocab, unk_id: 2, byte_fallback: true },
    };
    writeFileSync(join(folder, 'tokenizer.json'), JSON.stringify({ ...json, ...changes }));
    return loadTokenizer(folder);
  }

  it('spells an unknown character in bytes when the vocabulary has them', async () => {
    const tokenizer = await withJson({});
    expect(tokenizer.encode('aéaz')).toEqual([3, 4, 5, 6, 4, 2, 1]);
    expect(tokenizer.decode([3, 4, 5, 6])).toBe('aé');
  });

  it('refuses a tokenizer that it would read wrongly', async () => {
    await expect(withJson({ normalizer: { type: 'Lowercase' } })).rejects.toThrow(/normalizer.*not of a kind/);
    const huge = { type: 'Replace', pattern: { Regex: `${'a'.repeat(100_000)}{2,}` }, content: '' };
    await expect(withJson({ normalizer: huge })).rejects.toThrow(/not of a kind/);
  });

  it.each([
    ['missing', (path) => rmSync(path), /has no tokenizer/],
    ['cut short', (path) => writeFileSync(path, readFileSync(path).subarray(0, 500)), /cannot be read/],
    ['a Git LFS pointer', (path) => writeFileSync(path, 'version https://git-lfs.github.com/spec/v1'), /git lfs pull/],
  ])('says what to do when spiece.model is %s', async (_, spoil, message) => {
    const folder = tinyCheckpoint('mt5');
    spoil(join(folder, 'spiece.model'));
    await expect(loadTokenizer(folder)).rejects.toThrow(message);
  });
});

it.each(['mt5', 'bart', 'm2m100', 'byt5'])("%s's tokenizer takes a word of a megabyte", async (name) => {
  const tokenizer = await loadTokenizer(tinyCheckpoint(name));
  const word = name === 'byt5' ? '\uFFFD'.repeat(3e5) : 'te'.repeat(5e5);
  expect(tokenizer.decode(tokenizer.encode(word)) === word).toBe(true);
});

it('normalises a long text as it does its parts', async () => {
  const tokenizer = await t5();
  const part = 'Cafe\u0301 ﬁne 😀 ';
  expect(tokenizer.decode(tokenizer.encode(part.repeat(3000)))).toBe(
    tokenizer.decode(tokenizer.encode(part)).concat(' ').repeat(3000).slice(0, -1),
  );
});
