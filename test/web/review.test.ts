import { afterAll, afterEach, beforeAll, describe, expect, it } from 'vitest';
import { startServer } from '../api/server.js';
import { gate, lines, run, submit } from '../support/jobs.js';
import { StandIn } from '../support/stand-in.js';
import { lacksBrowser, launch } from './browser.js';
import { poll, reviewer } from './reviewer.js';

const draw = (text, logProb = -1) => ({ draws: [{ text, logProb, tokens: 10, from: 'beam' }] });

describe.skipIf(lacksBrowser())('the review', () => {
  let browser, server;
  beforeAll(async () => {
    [browser, server] = await Promise.all([launch(), startServer()]);
  });
  afterEach(() => Promise.all(browser.contexts().map((context) => context.close())));
  afterAll(() => Promise.all([browser?.close(), server?.stop()]));

  async function standInJob(texts, outcome?, options?) {
    const store = await server.store();
    const id = await submit(store, texts, { attended: true, options });
    await run(store, id, new StandIn({ outcome }));
    return id;
  }

  it('keeps a draft through Esc, a search, paging and a reload, and its place in the address', async () => {
    const id = await standInJob(lines(52));
    const { page, faults, button, box, press, type, sources, texts } = await reviewer(browser, server, id);
    await press('j', 'Enter');
    await type(' jk/');
    await press('Escape');
    expect(await texts('.unsaved')).toEqual(['draft LINE NUMBER 0 jk/']);
    await page.getByRole('searchbox').fill('number 42');
    await poll(sources).toEqual(['line number 42']);
    await page.getByRole('searchbox').fill('line');
    await page.getByLabel('Sort').selectOption('confidence');
    await button('Next').click();
    await poll(sources).toEqual(lines(52).slice(50));
    await page.reload();
    await poll(sources).toEqual(lines(52).slice(50));
    expect(await page.getByRole('searchbox').inputValue()).toBe('line');
    expect(await page.getByLabel('Sort').inputValue()).toBe('confidence');

    await button('1 unsaved draft').click();
    await button(/^Row 1, .*draft$/).click();
    await button('Discard draft').click();
    await button('Bring back draft').click();
    expect(await box.inputValue()).toBe('LINE NUMBER 0 jk/');
    await press('Control+Enter');
    await button('Row 1, segment 1, corrected').waitFor();
    expect(await page.getByText('unsaved draft').count()).toBe(0);
    await page.goBack();
    await poll(sources).toEqual(lines(52).slice(50));
    expect(faults).toEqual([]);
  });

  it('loses nothing that is typed while the server is slow or away', async () => {
    const id = await standInJob(['one', 'two']);
    const { page, faults, button, box, press, type, hold, translations } = await reviewer(browser, server, id);
    const release = await hold('**/correction');
    await press('j', 'Enter');
    await type(' a');
    await press('Control+s');
    await type(' b');
    await press('Control+s');
    await type(' c');
    await press('Alt+ArrowDown');
    await type(' d');
    await button(/^Row 1, .*saving$/).waitFor();
    release();
    await button('Row 1, segment 1, corrected, draft').waitFor();
    await type(' e');
    expect([await translations(), await box.inputValue()]).toEqual([['ONE a b', 'TWO'], 'TWO d e']);

    await page.route('**/correction', (route) => route.abort(), { times: 1 });
    await press('Control+Enter');
    await button(/^Row 2, .*not saved$/).waitFor();
    await press('Escape', 'k', 'Enter', 'Control+Enter', 'Control+Enter');
    await poll(translations).toEqual(['ONE a b c', 'TWO d e']);
    await type(' f');
    expect(await box.inputValue()).toBe('TWO d e f');
    expect(faults).toEqual([]);
  });

  it('holds the segments of a running job still while one is being written', async () => {
    const store = await server.store();
    const texts = lines(600, 'verse');
    const id = await submit(store, texts, { attended: true });
    const isLate = (source) => texts.indexOf(source) >= 512;
    const rest = gate();
    const generator = new StandIn({
      before: ({ sources }) => sources.some(isLate) && rest.opened,
      outcome: (source) => draw(source, isLate(source) ? -9 : -1),
    });
    const running = run(store, id, generator);
    const { page, faults, box, press, type, see, sources } = await reviewer(browser, server, id, '?sort=confidence');
    await press('j', 'Enter');
    await type(' a');
    const listed = page.waitForResponse(
      async (answer) => /segments\?/.test(answer.url()) && (await answer.json()).matching === 600,
    );
    rest.open();
    await Promise.all([running, listed]);
    await type(' b');
    expect(await box.inputValue()).toBe('verse number 0 a b');
    await press('Escape');
    await poll(async () => (await sources())[0]).toBe('verse number 512');
    await see('1 unsaved draft');
    expect(faults).toEqual([]);
  });

  it('goes through the queue by keyboard, across pages, and skips no uncorrected segment', async () => {
    const texts = lines(52, 'entry');
    const id = await standInJob(texts, (source) => draw(source, -1 - texts.indexOf(source) / 10));
    const { faults, button, press, openSource } = await reviewer(
      browser,
      server,
      id,
      '?show=uncorrected&sort=confidence',
    );
    await button(/^Row 4, /).click();
    for (const next of [2, 1, 0]) {
      await press('Control+Enter');
      await poll(openSource).toBe(texts[next]);
    }
    await poll(async () => (await server.client.changes(id)).changes).toBe(3);
    const { segments } = await server.client.segments(id, { corrected: true });
    expect(segments.map(({ source }) => source)).toEqual(texts.slice(1, 4));
    expect(faults).toEqual([]);
  });

  it("sorts, filters and searches tablets by segment, with each one's neighbours, flags and marks", async () => {
    const tablets = ['Aššur-rēʾī wrote. It is worst. He paid 5 of 7 minas.', 'It is bad. It is far too hard.'];
    const outcome = (source) =>
      source.includes('hard')
        ? { error: 'out of memory' }
        : draw(source.replace('5', '6'), { 'It is worst.': -9, 'It is bad.': -5 }[source]);
    const id = await standInJob(tablets, outcome, { segmentBytes: 22 });
    const phone = { viewport: { width: 360, height: 700 } };
    const { page, faults, button, box, press, sources, texts, barriers } = await reviewer(
      browser,
      server,
      id,
      '',
      phone,
    );
    await page.getByLabel('Flags').selectOption('any');
    await poll(() => texts('.reason')).toEqual([
      'numbers The quantities differ from those of the source.',
      'failed out of memory',
    ]);
    expect(await texts('mark.quantity')).toEqual(['5', '6']);
    await page.getByLabel('Flags').selectOption('');
    await page.getByLabel('Sort').selectOption('confidence');
    await poll(async () => (await sources()).slice(1, 3)).toEqual(['It is worst.', 'It is bad.']);
    await button(/^Row 1, segment 2/).click();
    expect(await texts('.neighbour > :first-child')).toEqual(['Aššur-rēʾī wrote.', 'He paid 5 of 7 minas.']);
    expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(360);
    expect(await barriers()).toEqual([]);
    await box.fill('Mended.');
    await press('Control+Enter');
    await button('Row 1, segment 2, corrected').waitFor();
    await page.getByLabel('Show').selectOption('uncorrected');
    await poll(sources).toHaveLength(4);
    await page.getByRole('searchbox').fill("Assur-re'i");
    await poll(() => texts('mark.hit')).toEqual(['Aššur-rēʾī', 'Aššur-rēʾī']);
    await page.getByRole('searchbox').fill('mended');
    await button('Show all segments').click();
    await poll(sources).toHaveLength(5);
    expect(faults).toEqual([]);
  });

  it('shows markup as text, undoes a choice and a withdrawal, and exports at the threshold in the address', async () => {
    const source = 'a-na <gap> <script>alert(1)</script> <img src=x onerror=alert(2)>';
    const id = await standInJob(['qí-bi₄-ma ⅚ ṣú-ḫa-ru ṭup-pu', source]);
    const { page, faults, button, box, press, see, texts, translations, download, barriers } = await reviewer(
      browser,
      server,
      id,
    );
    const shown = async () => (await translations())[1];
    expect(await shown()).toBe('A-NA <gap> <script>ALERT(1)</script> <img src=x onerror=alert(2)>');
    await press('j', 'j', 'Enter');
    await poll(() => texts('.choices ins')).toContain('a-na');
    expect(await page.getByRole('table', { name: 'Pairwise scores' }).getByRole('cell').count()).toBeGreaterThan(4);
    await box.fill('<b>Mine</b>');
    await button('Save correction').click();
    for (const name of ['Use candidate 2', 'Withdraw correction']) {
      await button(name).click();
      await poll(shown).toMatch(/^a-na/i);
      await button('Undo').click();
      await poll(shown).toBe('<b>Mine</b>');
    }
    expect(await page.locator('#root script, #root img[src=x], gap, .translation b').count()).toBe(0);

    await button('Confidence and pseudo-labels').click();
    await see('0.50 keeps 2 of 2 segments');
    expect(await barriers()).toEqual([]);
    await page.getByLabel('Least confidence').press('End');
    await page.waitForURL(/threshold=1/);
    await page.reload();
    await see('1.00 keeps 1 of 2 segments, 1 of them corrected');
    const { text } = await download(button('Export the set'));
    expect(JSON.parse(text)).toMatchObject({ origin: 'human', translation: '<b>Mine</b>' });

    const devtools = await page.context().newCDPSession(page);
    const { root } = await devtools.send('DOM.getDocument');
    const { nodeId } = await devtools.send('DOM.querySelector', { nodeId: root.nodeId, selector: '.source' });
    await devtools.send('CSS.enable');
    const { fonts } = await devtools.send('CSS.getPlatformFontsForNode', { nodeId });
    expect(fonts.map(({ isCustomFont }) => isCustomFont)).toEqual([true]);
    expect(faults).toEqual([]);
  });
});
