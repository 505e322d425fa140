// A person at a job's review.
import { expect } from 'vitest';
import { gate } from '../support/jobs.js';
import { visit } from './browser.js';

export const poll = (read) => expect.poll(read, { timeout: 20_000 });

export async function reviewer(browser, { url }, id, query = '', options = {}) {
  const visitor = await visit(browser, `${url}/${query}#/jobs/${id}`, options);
  const { page } = visitor;
  await page.locator('.segment').first().waitFor();
  const texts = (selector) => page.locator(selector).allTextContents();

  /** Keeps the requests to an address from the server, until the result is called. */
  async function hold(address) {
    const { opened, open } = gate();
    await page.route(address, (route) => opened.then(() => route.continue()));
    return open;
  }

  async function press(...keys) {
    for (const key of keys) await page.keyboard.press(key);
  }

  return {
    ...visitor,
    box: page.getByLabel('Your translation'),
    type: (text) => page.keyboard.type(text),
    sources: () => texts('.source'),
    translations: () => texts('.translation'),
    openSource: async () => (await texts('[data-open] .source'))[0],
    texts,
    hold,
    press,
  };
}
