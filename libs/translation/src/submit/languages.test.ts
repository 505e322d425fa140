import { expect, it } from 'vitest';
import { pinModel } from '#checkpoint';
import { tinyCheckpoint } from '../../../../test/support/checkpoints.js';
import { run, settingsOf, freshStore, submit } from '../../../../test/support/jobs.js';
import { StandIn } from '../../../../test/support/stand-in.js';
import { withLanguages } from './settings.js';

async function chosen(name, options, manifest = {}) {
  const id = tinyCheckpoint(name);
  return withLanguages({ pinned: await pinModel({ name, id }), manifest: { id, ...manifest } }, options);
}

it("gives a multilingual model its own codes and no prompt, and scores by the target's tokens", async () => {
  const options = { from: 'en', to: 'zh-Hant' };
  const models = [await chosen('nllb', options)];
  expect(settingsOf(options, models)).toMatchObject({ language: 'zh-Hant', recipe: { tokenize: 'zh' } });
  const [store, generator] = [await freshStore(), new StandIn()];
  await run(store, await submit(store, ['Sit.'], { options, models }), generator);
  expect(generator.requests).toMatchObject([{ prefix: '', from: 'eng_Latn', to: 'zho_Hant' }]);
});

it('makes another job of another target language', async () => {
  const store = await freshStore();
  const idOf = async (options) => submit(store, ['Sit.'], { options, models: [await chosen('nllb', options)] });
  expect(await idOf({ from: 'en', to: 'de' })).toBe(await idOf({ from: 'eng_Latn', to: 'deu_Latn' }));
  expect(await idOf({ from: 'en', to: 'de' })).not.toBe(await idOf({ from: 'de', to: 'de' }));
});

it('gives --prefix only to the models of an ensemble that take a prompt', async () => {
  const options = { prefix: 'translate: ', to: 'de' };
  const { models } = settingsOf(options, [await chosen('t5', options), await chosen('marian', options)]);
  expect(models.map(({ prefix }) => prefix)).toEqual(['translate: ', '']);
});

it('refuses missing codes, a language that a prompt is not for, and an ensemble of two targets', async () => {
  await expect(chosen('nllb', { from: 'en' })).rejects.toThrow(/Give --to, such as eng_Latn/);
  const german = { prefix: 'translate English to German: ', to: 'de' };
  await expect(chosen('t5', { to: 'fr' }, german)).rejects.toThrow(/is for --to de, not fr/);
  const models = [await chosen('t5', {}, german), await chosen('marian', {}, { to: 'zh-Hant' })];
  expect(() => settingsOf({}, models)).toThrow(/different languages, de and zh-Hant/);
});
