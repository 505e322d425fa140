import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { startServer } from '../api/server.js';
import { fileOf, largeModel, lines, run, submit } from '../support/jobs.js';
import { pairsFile } from '../support/pairs.js';
import { StandIn } from '../support/stand-in.js';
import { lacksBrowser, launch, visit } from './browser.js';

const poll = (read) => expect.poll(read, { timeout: 30_000 });
const writes = (translate) =>
  new StandIn({
    outcome: (source) => ({ draws: [{ text: translate(source), logProb: -1, tokens: 3, from: 'beam' }] }),
  });

describe.skipIf(lacksBrowser())('the loop in the page', () => {
  let browser, server, store;
  beforeAll(async () => {
    [browser, server] = await Promise.all([launch(), startServer()]);
    store = await server.store();
  });
  afterAll(() => Promise.all([browser?.close(), server?.stop()]));

  async function standInJob(input, generator?, submission = {}) {
    const id = await submit(store, input, { attended: true, ...submission });
    await run(store, id, generator);
    return id;
  }

  const statusOf = async (id) => (await server.call('GET', `/v1/jobs/${id}`)).json;
  const jobIn = (page) => /#\/jobs\/([\w-]+)/.exec(page.url())[1];
  const correct = (id, position, translation) => server.client.correct(id, { position, segment: 0 }, translation);

  it('trains on an uploaded file, shows curves and samples, lists the model and translates with it', async () => {
    const { page, faults, button, see, barriers } = await visit(browser, `${server.url}/#/train`);
    const [pairs, validation] = [
      page.getByLabel('Choose a file of pairs'),
      page.getByLabel('Choose a validation file'),
    ];
    await pairs.setInputFiles(fileOf('odd.csv', 'left,right\ntin,TIN\nwool,WOOL\n'));
    await page.getByLabel('Start from').selectOption('tiny');
    await button('Start training').click();
    await page
      .getByRole('alert')
      .getByText(/odd\.csv/)
      .waitFor();

    await button('Remove odd.csv').click();
    await pairs.setInputFiles(pairsFile(16));
    await page.getByLabel('Target column').selectOption('translation');
    await validation.setInputFiles(fileOf('dev.csv', 'source,translation\noil salt,<b>OIL</b> sent\n'));
    await page.getByLabel('Name', { exact: true }).fill('Capitals');
    await page.getByText('Length, learning rate').click();
    await page.getByLabel('Steps').fill('2');
    await page.getByLabel('Pairs in a step').fill('8');
    expect(await barriers()).toEqual([]);
    await button('Start training').click();

    await see('The training took all its steps');
    await page.getByRole('img', { name: /^Training loss: from .* at step 2$/ }).waitFor();
    await page.getByRole('img', { name: /^Validation score: from .* at step 0 to .* at step 2$/ }).waitFor();
    await page.getByRole('cell', { name: '<b>OIL</b> sent' }).waitFor();
    const id = jobIn(page);
    const sample = { source: 'oil salt', reference: '<b>OIL</b> sent', translation: expect.any(String) };
    expect((await statusOf(id)).training.samples).toEqual({ step: 2, pairs: [sample] });
    expect(await barriers()).toEqual([]);

    await page.getByRole('link', { name: 'Models' }).click();
    const row = page.getByRole('row', { name: /Capitals/ });
    expect(await row.innerText()).toMatch(/\d+ thousand[^]*Trained here from tiny/);
    expect(await page.getByRole('row', { name: /^gone/ }).innerText()).not.toContain('secret place');
    expect(await barriers()).toEqual([]);

    await page.goBack();
    await page.getByRole('link', { name: 'Translate with this model' }).click();
    await page.getByLabel(/paste text/).fill('tin oil');
    await page.getByLabel('Recipe').selectOption('greedy');
    await button('Translate').click();
    await page.getByRole('link', { name: 'Train on it' }).waitFor();
    expect((await statusOf(jobIn(page))).settings.models[0].pinned.name).toBe(`trained-${id}`);
    expect(faults).toEqual([]);
  });

  it("trains on a job's corrections and confident pairs, and never validates a model on its own output", async () => {
    const texts = ['the tin arrived', 'the wool arrived', 'the salt arrived'];
    const id = await standInJob(texts, undefined, { models: [largeModel('tiny')], name: 'letters.txt' });
    const { page, faults, button, see, barriers } = await visit(browser, `${server.url}/#/jobs/${id}`);
    await page.getByRole('link', { name: 'Train on it' }).click();
    await page.getByLabel("Add the model's own pairs").uncheck();
    await button('Start training').click();
    await see('There is nothing to train on: the job has no corrections.');

    await correct(id, 1, 'die Wolle kam an');
    await page.reload();
    await page.getByLabel('Least confidence').fill('0');
    await see('1 correction and 2 confident pairs, of 3 segments.');
    await page.getByText('Length, learning rate').click();
    await page.getByLabel('Steps').fill('1');
    expect(await barriers()).toEqual([]);
    await button('Start training').click();
    await see('The training took all its steps');
    await see('No pairs are held out');
    expect((await statusOf(jobIn(page))).training.data).toMatchObject([
      [
        { name: 'letters.corrections.jsonl', used: 1 },
        { name: 'letters.confident.jsonl', used: 2 },
      ],
    ]);
    expect(faults).toEqual([]);
  });

  it('compares two jobs, keeps its place in the address, and refuses other inputs', async () => {
    const texts = lines(40, 'the scribe wrote line');
    const input = fileOf('dev.csv', `text,reference\n${texts.map((text) => `${text},${text}`).join('\n')}\n`);
    const options = { referenceColumn: 'reference' };
    const worse = writes((source) => (/[0-2]\d$|\b\d$/.test(source) ? source.replace('scribe', '<i>clerk') : source));
    const first = await standInJob(input, worse, { options });
    const second = await standInJob(texts, writes(String));
    const other = await standInJob(texts.with(7, 'something else'));
    await correct(first, 0, texts[0]);

    const { page, faults, button, see, barriers } = await visit(browser, `${server.url}/#/jobs/${first}`);
    await page.getByRole('link', { name: 'Compare with another job' }).click();
    await page.getByLabel('Second job').selectOption(second);
    await see('30 of 40 segments translated differently');
    const { bleu } = (await statusOf(first)).report.scores.chosen;
    expect(await page.getByRole('row', { name: /^BLEU/ }).innerText()).toMatch(
      new RegExp(
        `${bleu.toFixed(1)} [\\d.]+ to [\\d.]+\\s+100.0 100.0 to 100.0\\s+\\+${(100 - bleu).toFixed(1)} .*\\s+second`,
      ),
    );
    expect(
      await page
        .getByRole('row', { name: /line number 0\b/ })
        .locator('mark')
        .allInnerTexts(),
    ).toEqual(['<', 'i', '>', 'clerk', 'scribe']);
    expect(await barriers()).toEqual([]);
    await button('Next').click();
    await page.reload();
    await see('26–30 of 30');
    await see('the <i>clerk wrote line number 29');

    await page.getByLabel('Second job').selectOption(other);
    await see('These jobs have different inputs: the text of row 8 differs.');
    await page.goBack();
    await see('26–30 of 30');
    expect(faults).toEqual([]);
  });

  it('compares whole rows where the jobs split them differently, and refuses unfinished jobs', async () => {
    const text = ['The wall fell down. The king came home.'];
    const whole = await standInJob(text, writes(String), { options: { split: 'never' } });
    const options = { segmentBytes: 24 };
    const split = await standInJob(text, writes(String), { options });
    const edited = await standInJob(
      text,
      writes((one) => one.replace('king', 'queen')),
      { options: { ...options, seed: 5 } },
    );
    const get = (route, a, b) => server.call('GET', `/v1/jobs/${a}/${route}?with=${b}`);
    expect((await get('comparison', split, edited)).json).toEqual({ rows: 1, segments: 2, differing: 1 });
    expect((await get('differences', split, edited)).json.differences).toMatchObject([
      { segment: 1, source: 'The king came home.' },
    ]);
    expect((await get('differences', whole, edited)).json.differences).toMatchObject([{ source: text[0] }]);
    expect((await get('comparison', whole, await standInJob(['a', 'b']))).json.message).toMatch(
      /1 rows? and the second 2/,
    );
    expect((await get('comparison', whole, await submit(store, ['waits'], { attended: true }))).status).toBe(409);
  });

  it('chooses again with another utility, and says why one cannot be used', async () => {
    const draws = ['yes', 'yes', 'yes, and a good deal more'].map((text) => ({
      text,
      logProb: -1,
      tokens: 3,
      from: 'beam',
    }));
    const id = await standInJob(['a short source of some words'], new StandIn({ outcome: () => ({ draws }) }));
    const { page, faults, button, see, barriers } = await visit(browser, `${server.url}/#/jobs/${id}`);
    await button('Choose again…').click();
    const weight = (term) => page.getByRole('form', { name: 'Utility' }).getByLabel(term, { exact: true });
    await weight('memory').fill('1');
    await button('Choose with these weights').click();
    await see('The utility memory needs a job with');
    expect(await barriers()).toEqual([]);
    for (const field of await page.getByRole('form', { name: 'Utility' }).getByRole('spinbutton').all())
      await field.fill('');
    await weight('length').fill('1');
    await button('Choose with these weights').click();
    await see('yes, and a good deal more');
    await poll(() => statusOf(id)).toMatchObject({ state: 'done', utility: { length: 1 } });
    expect(faults).toEqual([]);
  });
});
