// A real Chromium on the built page.
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import axe from 'axe-core';
import { chromium } from 'playwright-core';

const names = ['chromium', 'chromium-browser', 'google-chrome'];
const executablePath =
  process.env.KARUM_TEST_CHROMIUM ||
  names
    .flatMap((name) => process.env.PATH.split(delimiter).map((folder) => join(folder, name)))
    .find((path) => existsSync(path));

export function lacksBrowser() {
  if (executablePath) return false;
  const cure = 'put chromium on PATH, or name it in KARUM_TEST_CHROMIUM';
  if (process.env.CI) throw new Error(`The browser tests need Chromium: ${cure}.`);
  process.stderr.write(`SKIPPED: the browser tests. To run them, ${cure}.\n`);
  return true;
}

// No name resolves, so a page that asks for something outside is seen doing it and reaches nothing.
export const launch = () =>
  chromium.launch({ executablePath, args: ['--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'] });

/** `faults` gathers what no page may do: throw, open a dialog, break its policy or ask another origin. */
export async function visit(browser, url, options = {}) {
  return visitIn(await browser.newContext({ reducedMotion: 'reduce', ...options }), url);
}

async function visitIn(context, url) {
  const page = await context.newPage();
  const faults = [];
  page.on('pageerror', (error) => faults.push(error.message));
  page.on('dialog', (dialog) => faults.push(`dialog ${dialog.message()}`));
  page.on('console', (message) => /Content.Security.Policy/.test(message.text()) && faults.push(message.text()));
  page.on('request', (request) => new URL(request.url()).origin === new URL(url).origin || faults.push(request.url()));
  await page.goto(url);
  const button = (name) => page.getByRole('button', { name, exact: typeof name === 'string' });
  const see = (words) => page.getByText(words).first().waitFor();

  async function download(link) {
    const [file] = await Promise.all([page.waitForEvent('download'), link.click()]);
    return { name: file.suggestedFilename(), text: (await buffer(await file.createReadStream())).toString() };
  }

  /** axe's serious and critical findings, in both themes. */
  async function barriers() {
    await page.evaluate(`if (!window.axe) { ${axe.source} }`);
    const found = [];
    for (const colorScheme of ['dark', 'light']) {
      await page.emulateMedia({ colorScheme });
      await page.locator(`html[data-mantine-color-scheme=${colorScheme}]`).waitFor();
      const { violations } = await page.evaluate('axe.run({ resultTypes: ["violations"] })');
      const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
      found.push(
        ...serious.map(({ id, nodes }) => `${colorScheme} ${id}: ${nodes[0].html} ${nodes[0].failureSummary}`),
      );
    }
    return found;
  }

  /** Another tab of the same browser, with the same cookies. */
  const tab = (other) => visitIn(context, other);

  return { page, faults, button, see, download, barriers, tab };
}
