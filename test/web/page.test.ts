import { once } from 'node:events';
import { afterAll, afterEach, beforeAll, describe, expect, it } from 'vitest';
import { cancelJob, deleteJob, retryJob } from '#jobs';
import { freshEnv, startServer } from '../api/server.js';
import { fileOf, gate, lines, run, submit, translated } from '../support/jobs.js';
import { startKarum } from '../support/karum.js';
import { lacks, startRedis } from '../support/servers.js';
import { StandIn, standInModel } from '../support/stand-in.js';
import { lacksBrowser, launch, visit } from './browser.js';

const token = 'a token for the page';
const bearer = { authorization: `Bearer ${token}` };
const poll = (read) => expect.poll(read, { timeout: 20_000 });

describe.skipIf(lacksBrowser())('the page', () => {
  let browser, server;
  beforeAll(async () => {
    [browser, server] = await Promise.all([launch(), startServer([], freshEnv({ KARUM_API_TOKEN: token }))]);
  });
  afterEach(() => Promise.all(browser.contexts().map((context) => context.close())));
  afterAll(() => Promise.all([browser?.close(), server?.stop()]));

  async function signedIn(path, { url } = server, options = {}) {
    const visitor = await visit(browser, url + path, options);
    await visitor.page.getByLabel('Token').fill(token);
    await visitor.button('Sign in').click();
    await visitor.button('Sign out').waitFor();
    return visitor;
  }

  async function standInJob(texts, submission = {}) {
    const store = await server.store();
    const id = await submit(store, texts, { attended: true, ...submission });
    await run(store, id);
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

  it('locks every tab at a sign-out and refuses its cookie, and says when signing out fails', async () => {
    const id = await standInJob(['a private letter'], { name: 'private' });
    const { page, faults, button, see, tab } = await signedIn('/');
    const other = await tab(`${server.url}/#/jobs/${id}`);
    await other.see('A PRIVATE LETTER');
    const [{ name, value }] = await page.context().cookies();

    await page.route('**/v1/session', (route) => route.abort(), { times: 1 });
    await button('Sign out').click();
    await see('you are still signed in');
    await button('Sign out').click();
    for (const each of [page, other.page]) {
      await each.getByLabel('Token').waitFor();
      expect(await each.content()).not.toMatch(/private|still signed in/i);
    }
    expect((await server.call('GET', '/v1/jobs', undefined, { cookie: `${name}=${value}` })).status).toBe(401);
    expect([...faults, ...other.faults]).toEqual([]);
  });

  it('hides the page when a session expires, and keeps what was typed', async () => {
    const { page, faults, button } = await signedIn('/#/new');
    await page.getByLabel('Or paste text').fill('half a thought');
    await page.context().clearCookies();
    await page.getByLabel('Token').fill(token);
    expect(await page.getByLabel('Or paste text').isVisible()).toBe(false);
    await button('Sign in').click();
    await page.getByLabel('Or paste text').waitFor();
    expect(await page.getByLabel('Or paste text').inputValue()).toBe('half a thought');
    expect(faults).toEqual([]);
  });

  it("gives a bad file's cure beside it, and carries a good one's columns and name to the download", async () => {
    const { page, faults, button, see, download, barriers } = await signedIn('/?model=tiny#/new');
    const section = page.locator('section', { hasText: 'What to translate' });
    const choose = (name, content) => section.locator('input[type=file]').setInputFiles(fileOf(name, content));
    await choose('ragged.csv', `text,note\n${'a,b\n'.repeat(30_000)}a,b,c\n`);
    await button('Translate').click();
    await see('line 30002: 3 cells');
    await button('Use something else').click();

    await choose('Kt 94.k v1.2.csv', 'tablet,weight,lines\n007,1.50,um-ma sza2-lim-ma\n1.10,0.5,1 ma-na\n');
    await section.getByText('Choose one under “Text column”').waitFor();
    expect(await page.getByRole('alert').allTextContents()).toEqual([expect.stringContaining('tick “The first row')]);
    expect(await button('Translate').isDisabled()).toBe(true);
    await page.getByLabel('Text column').selectOption('lines');
    await page.getByLabel('Preset').selectOption('akkadian');
    await page.getByLabel('Recipe').selectOption('greedy');
    await see('um-ma šá-lim-ma');
    expect(await barriers()).toEqual([]);
    await button('Translate').click();
    await page.getByText('done', { exact: true }).waitFor({ timeout: 100_000 });
    await see('recipe greedy');
    expect(new URL(page.url()).search).toBe('');

    await button('Download').click();
    const { name, text } = await download(page.getByRole('menuitem', { name: 'CSV' }));
    expect(name).toBe('Kt 94.k v1.2.translated.csv');
    expect(text).toMatch(/^\uFEFFid,source,translation,confidence,flags,tablet,weight\n0,um-ma sza2-lim-ma,/);
    expect(text).toMatch(/,"007","1\.50"\n.*,"1\.10",0\.5\n$/s);
    expect(faults).toEqual([]);
  });

  it("translates with languages, a glossary and a job's corrections", async () => {
    const id = await standInJob(['the seal of Aššur'], { name: 'seals' });
    const { page, faults, button, see } = await signedIn(`/?memory=${id}&model=tiny#/new`);
    await page.getByLabel('Or paste text').fill('the seal of Aššur');
    await see('has no corrections to use as a memory');
    await server.client.correct(id, { position: 0, segment: 0 }, 'das Siegel');
    await page.getByLabel('To', { exact: true }).fill('de');
    await page.getByLabel('Recipe').selectOption('greedy');
    const [chooser] = await Promise.all([page.waitForEvent('filechooser'), button('Upload a glossary').click()]);
    await chooser.setFiles(fileOf('terms.csv', 'source,translation\nsilver,Silber\n'));
    await button('Remove the glossary').waitFor();
    await button('Translate').click();
    await page.getByRole('heading', { name: 'the seal of Aššur' }).waitFor();
    await page.getByText('with a memory · glossary terms.csv').waitFor({ timeout: 100_000 });
    const { json } = await server.call('GET', `/v1/jobs/${page.url().split('/').at(-1)}`, undefined, bearer);
    expect(json.settings.language).toBe('de');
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

  it('shows progress within the only shard of a small job', async () => {
    const store = await server.store();
    const models = [{ pinned: standInModel('small'), manifest: { id: 'small', prefix: '' } }];
    const id = await submit(store, lines(80, 'short'), { attended: true, models });
    const { opened, open } = gate();
    const before = ({ onSource }) => (lines(30).forEach((_, index) => onSource(index)), opened);
    const running = run(store, id, new StandIn({ before }));
    const { faults, see } = await signedIn(`/#/jobs/${id}`);
    await see('30 of 80').finally(open);
    await running;
    await see('80 rows');
    expect(await store.names(`jobs/${id}/tallies`)).toEqual([]);
    expect(faults).toEqual([]);
  });

  it('follows a job that someone else resumes and deletes, and says why a download failed', async () => {
    const store = await server.store();
    const id = await submit(store, lines(2, 'shared'), { attended: true, name: 'Aššur vol. 2' });
    await cancelJob(store, id);
    const { page, faults, button, see, download } = await signedIn(`/#/jobs/${id}`);
    await button('Resume').waitFor();
    await retryJob(store, id, { attended: true });
    await run(store, id);
    const csv = page.getByRole('menuitem', { name: 'CSV' });
    await button('Download').click();
    expect((await download(csv)).name).toBe('Aššur vol. 2.translated.csv');

    await page.route('**/results?*', (route) => route.fulfill({ status: 500, json: { message: 'It broke.' } }));
    await button('Download').click();
    await csv.click();
    await see('Nothing was downloaded. It broke.');
    await deleteJob(store, id);
    await see('There is no such job');
    expect(faults).toEqual([]);
  });

  it('says that the server hangs or is dead, and clears its errors when it is back', async () => {
    const id = await standInJob(['through an outage']);
    const { page, faults, button, see, barriers } = await signedIn(`/#/jobs/${id}`);
    const alerts = () => page.getByRole('alert').allTextContents();
    await see('THROUGH AN OUTAGE');
    server.signal('SIGSTOP');
    await see('This page keeps trying').finally(() => server.stop('SIGKILL'));
    try {
      await button('Download').click();
      await page.getByRole('menuitem', { name: 'CSV' }).click();
      await see('Nothing was downloaded. The server does not answer');
      await page.getByRole('link', { name: 'Jobs' }).click();
      await page.getByRole('heading', { name: 'Jobs' }).waitFor();
      expect(await alerts()).toEqual([expect.stringContaining('This page keeps trying')]);
      expect(await barriers()).toEqual([]);
      await page.goBack();
      await button('Download').click();
      await page.getByRole('menuitem', { name: 'CSV' }).click();
      await see('Nothing was downloaded');
    } finally {
      await server.start();
    }
    await poll(alerts).toEqual([]);
    await see('THROUGH AN OUTAGE');
    expect(faults).toEqual([]);
  });

  it('searches the jobs of a slow server, tells twins apart, and keeps its place in the address', async () => {
    const store = await server.store();
    const twins = [];
    for (let seed = 0; seed < 21; seed++)
      twins.push(await submit(store, ['twin'], { attended: true, name: 'Kültepe 100%41', options: { seed } }));
    const { page, faults, button, see } = await signedIn('/', server, { viewport: { width: 360, height: 700 } });
    const cards = page.getByRole('article');
    // The server is slow: no list arrives until the search is typed.
    const { opened, open } = gate();
    await page.route('**/v1/jobs?*', (route) => opened.then(() => route.continue()));
    await page.getByRole('searchbox').pressSequentially('kultepe 100%41');
    open();
    await see('1–20 of 21');
    expect(new Set(await cards.allTextContents()).size).toBe(20);
    expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(360);
    await button('Next').click();
    await see('21–21 of 21');
    await cards.getByRole('link').click();
    await page.getByRole('heading', { name: 'Kültepe' }).waitFor();
    await page.goBack();
    await see('21–21 of 21');
    await page.reload();
    await see('21–21 of 21');

    await cards.getByRole('button', { name: 'Delete' }).click();
    await button('Delete for good').click();
    await poll(() => cards.count()).toBe(20);
    expect(await page.getByRole('searchbox').inputValue()).toBe('kultepe 100%41');
    await page.getByRole('searchbox').fill(twins[5].slice(0, 8));
    await poll(() => cards.allTextContents()).toEqual([expect.stringContaining('seed 5')]);
    await page.getByRole('searchbox').fill('no such name');
    await see('No job matches');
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

  it.skipIf(lacks('the page of queues', 'redis'))(
    'shows the queues after its own sign-in, beside another server',
    async () => {
      const redis = await startRedis();
      const api = await startServer(['api'], freshEnv({ KARUM_API_TOKEN: token, ...redis.env }));
      try {
        for (const path of ['/queues', '/queues/api/queues']) expect((await api.call('GET', path)).status).toBe(401);
        const first = await signedIn('/');
        const { page, faults, button, see } = await first.tab(`${api.url}/queues/queue/reduce`);
        await page.getByLabel('Token').fill(token);
        await button('Sign in').click();
        await page.frameLocator('iframe').getByText('generate-tiny').first().waitFor();
        await see('tiny: 0 workers');
        expect(
          await page
            .frameLocator('iframe')
            .getByText(/no workers/i)
            .count(),
        ).toBe(0);
        await page.getByRole('link', { name: 'Jobs' }).click();
        await see('No jobs yet');
        await button('Sign out').click();
        await page.getByLabel('Token').waitFor();
        await first.page.reload();
        await first.button('Sign out').waitFor();
        expect(faults).toEqual([]);
      } finally {
        await api.stop();
        await redis.close();
      }
    },
  );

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
