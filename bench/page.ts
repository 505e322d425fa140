// Times the review of a job of 100,000 rows in Chromium. Each action is a new server's first, in a new browser tab.
// Each row is two segments, which the review sorts and searches on their own.
// A STAND-IN replaces the model: it gives each segment back in capitals, with a made-up probability.
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { chromium, type Page } from 'playwright-core';
import { type Generator, jobOptionsSchema } from '#schemas';
import { correctSegment } from '#review';
import { resolveSettings, runJob, submitJob } from '#translation';
import { openJobStore } from '#karum';
import { ServiceProcess } from './cluster/process.js';

const rows = 100_000;
const corrections = 200;
const runs = 3;
const words = 'a-na KÙ.BABBAR ṣa-ru-pá-am qí-bi₄-ma ⅚ ma-na ṭup-pí-im ša ḫu-bu-ul DUMU <gap> i-ša-qal um-ma'.split(' ');

const segmentOf = (number: number) =>
  `${Array.from({ length: 10 }, (_, i) => words[(number * (i + 1) + i) % words.length]).join(' ')} no.${number}.`;
const textOf = (row: number) => `${segmentOf(2 * row)}\n\n${segmentOf(2 * row + 1)}`;

const standIn: Generator = {
  async generate({ sources }) {
    const logProbOf = (source: string) => -((Number(/(\d+)\.$/.exec(source)![1]) * 7919) % 10_007) / 5000;
    return sources.map((source) => ({
      draws: [{ text: source.toUpperCase(), logProb: logProbOf(source), tokens: 1, from: 'stand-in' }],
    }));
  },
  rate: () => Promise.reject(new Error('The stand-in rates nothing.')),
  roundTrip: async (texts: string[]) => texts.map((text) => ({ text, tokens: 1 })),
  async close() {},
};

async function makeJob(folder: string): Promise<string> {
  const store = await openJobStore(folder);
  const pinned = { name: 'stand-in', id: 'stand-in', digest: '0'.repeat(64), parameters: 1, maxSourceBytes: 1000 };
  const options = jobOptionsSchema.parse({ recipe: 'greedy', prefix: '' });
  const settings = resolveSettings(options, [{ pinned, manifest: { id: 'stand-in' } }]);
  const input = Array.from({ length: rows }, (_, row) => textOf(row));
  const { id } = (await submitJob(store, { input, settings, attended: true })).job;
  const { segments } = await runJob(store, id, { openGenerator: async () => standIn });
  console.log(`${rows} rows, ${segments} segments`);
  for (let position = 1; position < rows; position += rows / corrections) {
    await correctSegment(store, id, { position, segment: 0 }, 'Corrected.');
  }
  return id;
}

/** Each is over when the first segment is no longer of row 1. */
const actions: Record<string, (page: Page) => Promise<unknown>> = {
  sort: (page) => page.getByLabel('Sort').selectOption('confidence'),
  search: (page) => page.getByRole('searchbox').fill('777.'),
};

/** Looks at every frame. A locator would back off to one look in half a second. */
function untilFirstRow(page: Page, test: string): Promise<void> {
  const holds = `document.querySelector('.row-head span')?.textContent ${test}`;
  return page.evaluate(
    `new Promise(function look(done) { ${holds} ? done() : requestAnimationFrame(() => look(done)) })`,
  );
}

const folder = await mkdtemp(join(tmpdir(), 'karum-page-'));
const browser = await chromium.launch({ executablePath: process.env.KARUM_TEST_CHROMIUM || '/usr/bin/chromium' });
const times: Record<string, number[]> = {};

async function time(name: string, work: () => Promise<unknown>): Promise<void> {
  const started = performance.now();
  await work();
  (times[name] ??= []).push(Math.round(performance.now() - started));
}

try {
  const id = await makeJob(folder);
  for (const [name, act] of Array.from({ length: runs }, () => Object.entries(actions)).flat()) {
    const server = new ServiceProcess(['bin/karum.js', 'serve', '--port', '0'], { KARUM_STORE: folder });
    const [url, page] = await Promise.all([server.url(), browser.newPage()]);
    await time('open', async () => {
      await page.goto(`${url}/#/jobs/${id}`, { waitUntil: 'commit' });
      await untilFirstRow(page, '=== "Row 1"');
    });
    await time(name, async () => {
      await act(page);
      await untilFirstRow(page, '!== "Row 1"');
    });
    await Promise.all([page.close(), server.kill('SIGTERM')]);
  }
  for (const [name, all] of Object.entries(times)) console.log(`${name}: ${all.join(', ')} ms`);
} finally {
  await browser.close();
  await rm(folder, { recursive: true });
}
