import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { editJson } from '../../../../test/support/checkpoint-edits.js';
import { tinyCheckpoint } from '../../../../test/support/checkpoints.js';
import { pinModel, resolveLanguages } from '../catalog/pin.js';
import { languageTag, resolvePair } from './languages.js';
import { loadTokenizer } from './load.js';

const resolve = async (name, asked, id = tinyCheckpoint(name)) => resolveLanguages(await pinModel({ name, id }), asked);

it.each([
  ['nllb', { from: 'en', to: 'zh-Hant' }, { from: 'eng_Latn', to: 'zho_Hant', targetTag: 'zh-Hant' }],
  ['nllb', { from: 'eng_Latn', to: 'zh' }, { from: 'eng_Latn', to: 'zho_Hans', sourceTag: 'en', targetTag: 'zh' }],
  ['mbart', { from: 'eng', to: 'ja' }, { from: 'en_XX', to: 'ja_XX', targetTag: 'ja' }],
  ['m2m100', { from: 'zh-TW', to: 'deu_Latn' }, { from: 'zh', to: 'de' }],
  ['marian', { to: 'zh-TW' }, { to: 'cmn_Hant', targetTag: 'zh-Hant', needsPrompt: false }],
  ['bart', {}, { needsPrompt: false }],
  ['byt5', { to: 'de' }, { targetTag: 'de', needsPrompt: true }],
])('%s takes %j', async (name, asked, wanted) => {
  expect(await resolve(name, asked)).toMatchObject(wanted);
});

it.each([
  ['nllb', { to: 'de' }, /must be told which of 4 languages to read. Give --from, such as eng_Latn \(English\)/],
  ['marian', {}, /Give --to/],
  ['mbart', { from: 'en', to: 'german' }, /nearest of its 52 codes are de_DE \(German\)/],
  ['m2m100', { from: 'en', to: 'zh-Hant' }, /cannot write --to zh-Hant.* are zh /],
  ['byt5', { to: 'high german' }, /not a language code/],
])('%s refuses %j', async (name, asked, message) => {
  await expect(resolve(name, asked)).rejects.toThrow(message);
});

it('knows the languages of a model that has one pair', async () => {
  const id = tinyCheckpoint('marian');
  editJson(join(id, 'vocab.json'), { '>>deu<<': undefined, '>>cmn_Hant<<': undefined });
  editJson(join(id, 'tokenizer_config.json'), { source_lang: 'en', target_lang: 'deu' });
  expect(await resolve('marian', {}, id)).toEqual({ sourceTag: 'en', targetTag: 'de', needsPrompt: false });
  await expect(resolve('marian', { to: 'fr' }, id)).rejects.toThrow(/only deu \(German\), not fr/);
});

it('prefers a code that names its script, and the usual one of two for a language', () => {
  const to = new Map(['cmn', 'cmn_Hant', 'cmn_Hans', 'prs_Arab', 'pes_Arab'].map((code, id) => [code, id]));
  expect(['zh', 'cmn', 'fa'].map((code) => resolvePair({ to }, { to: code }, 'm').to)).toEqual([
    'cmn_Hans',
    'cmn',
    'pes_Arab',
  ]);
  expect(['cmn_Hans', 'en_XX', 'srp_Latn'].map(languageTag)).toEqual(['zh', 'en', 'sr-Latn']);
});

it("reads a language's code in a source as text, and puts a legacy NLLB's last", async () => {
  const folder = tinyCheckpoint('nllb');
  editJson(join(folder, 'tokenizer_config.json'), { legacy_behaviour: true });
  const tokenizer = await loadTokenizer(folder);
  const tokens = tokenizer.encode('deu_Latn', { from: 'eng_Latn' });
  expect(tokens.slice(-2)).toEqual([2, 249]);
  expect(tokenizer.decode(tokens)).toBe('deu_Latn');
});

it('refuses a tokenizer of another class', async () => {
  const folder = tinyCheckpoint('m2m100');
  writeFileSync(join(folder, 'tokenizer_config.json'), '{"tokenizer_class": "SMALL100Tokenizer"}');
  await expect(loadTokenizer(folder)).rejects.toThrow(/is SMALL100's, and Karum reads only/);
});
