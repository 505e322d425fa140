import { once } from 'node:events';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { cancelJob } from '#jobs';
import { freshEnv, startServer } from '../api/server.js';
import { fileOf, lines, run, submit, translated } from '../support/jobs.js';
import { startKarum } from '../support/karum.js';
import { lacks, startRedis } from '../support/servers.js';
import { StandIn } from '../support/stand-in.js';
import { lacksBrowser, launch, visit } from './browser.js';

const token = 'a token for the page';
const poll = (read) => expect.poll(read, { timeout: 20_000 });

describe.skipIf(lacksBrowser())('the page', () => {
  let browser, server;
  beforeAll(async () => {
    [browser, server] = await Promise.all([launch(), startServer([], freshEnv({ KARUM_API_TOKEN: token }))]);
  });
  afterAll(() => Promise.all([browser?.close(), server?.stop()]));

  async function signedIn(path, { url } = server, options = {}) {
    const visitor = await visit(browser, url + path, options);
    await visitor.page.getByLabel('Token').fill(token);
    await visitor.button('Sign in').click();
    await visitor.button('Sign out').waitFor();
    return visitor;
  }

  async function standInJob(texts, generator?) {
    const store = await server.store();
    const id = await submit(store, texts, { attended: true });
    await run(store, id, generator);
    return id;
  }

  it('asks for the token, refuses a wrong one, and signs out', async () => {
    const { page, faults, button, see, barriers } = await visit(browser, server.url);
    await page.getByLabel('Token').fill('wrong');
    await page.keyboard.press('Enter');
    await see("not this server's token");
    expect(await barriers()).toEqual([]);
    await page.getByLabel('Token').fill(token);
    await page.keyboard.press('Enter');
    await see('No jobs yet');
    expect(await page.evaluate('JSON.stringify([document.cookie, localStorage, sessionStorage])')).not.toMatch(
      /token|session/,
    );
    await button('Sign out').click();
    await page.getByLabel('Token').waitFor();
    expect(faults).toEqual([]);
  });

  it('uploads a file, watches it finish, opens a pool, corrects a row and downloads the result', async () => {
    const { page, faults, button, see, download, barriers } = await signedIn('/#/new');
    const file = fileOf('tablets.csv', 'id,genre,lines\nkt 1,letter,um-ma sza2-lim-ma\nkt 2,debt,1 ma-na\n');
    await page.locator('input[type=file]').setInputFiles(file);
    await see('Choose one under “Text column”');
    await page.getByLabel('Text column').selectOption('lines');
    await page.getByRole('checkbox', { name: 'tiny' }).check();
    await page.getByLabel('Preset').selectOption('akkadian');
    await see('um-ma šá-lim-ma');
    expect(await barriers()).toEqual([]);
    await button('Translate').click();
    await page.getByText('done', { exact: true }).waitFor({ timeout: 100_000 });

    await button(/^Row 1, segment 1/).click();
    await page.getByRole('list', { name: 'Candidates' }).getByText('winner').waitFor();
    expect(await page.getByRole('table', { name: 'Pairwise scores' }).getByRole('cell').count()).toBeGreaterThan(4);
    await page.getByLabel('Your translation').fill('Thus Šalim:');
    await button('Save correction').click();
    await button('Row 1, segment 1, corrected').waitFor();

    await button('Download').click();
    const { name, text } = await download(page.getByRole('menuitem', { name: 'CSV' }));
    expect(name).toBe('tablets.translated.csv');
    expect(text).toContain('id,translation,confidence,flags,corrected\nkt 1,Thus Šalim:,1,,true\nkt 2,');
    expect(faults).toEqual([]);
  });

  it('previews pasted lines as rows or as one text, and takes a dropped file', async () => {
    const { page, faults, see } = await signedIn('/#/new');
    const rows = () => page.locator('.preview tbody').count();
    await page.getByLabel('Or paste text').fill('first line\n\nsecond line\n');
    await poll(rows).toBe(2);
    await page.getByLabel('The lines are one text').check();
    await poll(rows).toBe(1);
    const dataTransfer = await page.evaluateHandle(
      'const files = new DataTransfer(); files.items.add(new File(["from the file"], "dropped.txt")); files',
    );
    await page.dispatchEvent('main', 'drop', { dataTransfer });
    await see('from the file');
    expect(faults).toEqual([]);
  });

  it('shows markup as text, works from the keyboard, and has no serious barrier', async () => {
    const source = 'a-na <gap> <script>alert(1)</script> <img src=x onerror=alert(2)>';
    const id = await standInJob(['qí-bi₄-ma ⅚ ṣú-ḫa-ru ṭup-pu', source]);
    const { page, faults, button, see, download, barriers } = await signedIn(`/#/jobs/${id}`);
    await poll(() => page.locator('.source').allTextContents()).toContain(source);
    expect(await page.locator('.translation').last().textContent()).toBe(
      'A-NA <gap> <script>ALERT(1)</script> <img src=x onerror=alert(2)>',
    );
    for (const key of ['j', 'j', 'Enter']) await page.keyboard.press(key);
    await poll(() => page.locator('.candidates ins').allTextContents()).toContain('a-na');
    expect(await page.locator('.candidates').textContent()).toContain('<gap> <script>');
    await button('Confidence and pseudo-labels').click();
    await see('0.50 keeps 2 of 2 segments');
    expect(await barriers()).toEqual([]);
    await button('Use candidate 2').click();
    await poll(() => page.locator('.translation').last().textContent()).toBe(`${source} 0`);
    expect(await page.locator('#root script, #root img[src=x], gap').count()).toBe(0);

    await page.getByLabel('Least confidence').press('End');
    await see('1.00 keeps 1 of 2 segments, 1 of them corrected');
    const { text } = await download(page.getByRole('link', { name: 'Export the set' }));
    expect(JSON.parse(text)).toMatchObject({ origin: 'human', translation: `${source} 0` });

    const devtools = await page.context().newCDPSession(page);
    const { root } = await devtools.send('DOM.getDocument');
    const { nodeId } = await devtools.send('DOM.querySelector', { nodeId: root.nodeId, selector: '.source' });
    await devtools.send('CSS.enable');
    const { fonts } = await devtools.send('CSS.getPlatformFontsForNode', { nodeId });
    expect(fonts.map(({ isCustomFont }) => isCustomFont)).toEqual([true]);
    expect(faults).toEqual([]);
  });

  it('pages, searches, filters and sorts in a narrow window, and says why rows failed', async () => {
    const outcome = (source) => (source === 'line number 57' ? { error: 'too hard' } : undefined);
    const id = await standInJob(lines(60), new StandIn({ outcome }));
    const { page, faults, button, see } = await signedIn(`/#/jobs/${id}`, server, {
      viewport: { width: 360, height: 700 },
    });
    const sources = () => page.locator('.source').allTextContents();
    await button('Next').click();
    await poll(sources).toEqual(lines(60).slice(50));
    await page.getByLabel('Sort').selectOption('confidence');
    await poll(async () => (await sources())[0]).toBe('line number 57');
    await page.getByRole('searchbox').fill('NUMBER 42');
    await poll(sources).toEqual(['line number 42']);
    await page.getByLabel('Show').selectOption('failed');
    await button('Show all rows').click();
    await page.getByText('Why 1 row failed').click();
    await see('Row 58 (id 57): too hard');
    await button(/^Row 1, /).click();
    await see('Pairwise scores');
    expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(360);
    expect(faults).toEqual([]);
  });

  it('skips no uncorrected row on the page after a correction', async () => {
    const id = await standInJob(lines(52, 'verse'));
    const { page, faults, button } = await signedIn(`/#/jobs/${id}`);
    await Promise.all([page.waitForResponse(/corrected=false/), page.getByLabel('Show').selectOption('uncorrected')]);
    await button(/^Row 1, /).click();
    await button('Mark as right').click();
    await button('Row 1, segment 1, corrected').waitFor();
    await button('Next').click();
    await poll(() => page.locator('.source').allTextContents()).toEqual(lines(52, 'verse').slice(50));
    expect(faults).toEqual([]);
  });

  it('cancels and deletes a job from the list', async () => {
    const store = await server.store();
    const id = await submit(store, lines(3, 'idle'), { attended: true, name: 'idle' });
    const { page, faults, see, barriers } = await signedIn('/');
    const job = page.getByRole('article').filter({ hasText: 'idle' });
    await job.getByRole('button', { name: 'Cancel' }).click();
    await job.getByRole('button', { name: 'Resume' }).waitFor();
    expect(await barriers()).toEqual([]);
    await job.getByRole('button', { name: 'Delete' }).click();
    await page.getByRole('button', { name: 'Delete for good' }).click();
    await job.waitFor({ state: 'detached' });
    await page.goto(`${server.url}/#/jobs/${id}`);
    await see('There is no such job');
    await expect(cancelJob(store, id)).rejects.toThrow('There is no job');
    expect(faults).toEqual([]);
  });

  it('draws the OpenAPI document with no token', async () => {
    const { faults, see } = await visit(browser, `${server.url}/docs`);
    await see('Withdraw a correction');
    expect(faults).toEqual([]);
  });

  it.skipIf(lacks('the page of queues', 'redis'))("shows a cluster's queues only with the token", async () => {
    const redis = await startRedis();
    const api = await startServer(['api'], freshEnv({ KARUM_API_TOKEN: token, ...redis.env }));
    try {
      for (const path of ['/queues', '/queues/api/queues']) expect((await api.call('GET', path)).status).toBe(401);
      const { page, faults, see } = await signedIn('/', api);
      await page.getByRole('link', { name: 'Queues' }).click();
      await see('generate-tiny');
      expect(faults).toEqual([]);
    } finally {
      await api.stop();
      await redis.close();
    }
  });

  it("opens a command line's job with karum view", async () => {
    const { store, id } = await translated(['the wall fell']);
    const env = freshEnv({ KARUM_STORE: store.location });
    const unknown = await startKarum(['view', '0123456789abcdef', '--no-open'], { env }).ended;
    expect(unknown).toMatchObject({ status: 2, stderr: expect.stringContaining('There is no job') });
    const { child, ended } = startKarum(['view', id, '--no-open'], { env });
    try {
      const [address] = await once(child.stdout, 'data');
      const { faults, see } = await visit(browser, String(address).trim());
      await see('THE WALL FELL');
      expect(faults).toEqual([]);
    } finally {
      child.kill();
      await ended;
    }
  });
});
