import { EventEmitter } from 'node:events';
import { afterEach, expect, it, vi } from 'vitest';
import { HelperPool } from './pool.js';

/** Helpers whose work goes on until they are closed, or until the test has them die. */
const children = vi.hoisted(() => []);
vi.mock('#child', async (original) => ({
  ...(await original()),
  Child: class {
    constructor(options) {
      children.push(Object.assign(this, options));
    }
    call = () => new Promise((_, reject) => (this.die = (cause) => reject(new Error(`a helper died (${cause})`))));
    close = async () => this.die('SIGKILL');
  },
}));
vi.mock('node:timers/promises', () => ({ setTimeout: (ms) => new Promise((resolve) => setTimeout(resolve, ms)) }));
afterEach(() => vi.useRealTimers());

async function preview() {
  vi.useFakeTimers({ toFake: ['setTimeout', 'performance'] });
  const response = new EventEmitter();
  const ended = new HelperPool({ log: { warn() {} } })
    .for(response)
    .preview({})
    .catch((error) => error);
  await vi.advanceTimersByTimeAsync(0);
  return { response, ended, child: children.at(-1) };
}

it('ends work at its deadline', async () => {
  const { ended } = await preview();
  await vi.advanceTimersByTimeAsync(60_000);
  expect(await ended).toMatchObject({ name: 'LimitError', message: expect.stringContaining('60 seconds') });
});

it('ends work a second after its client has left', async () => {
  const { response, ended } = await preview();
  response.emit('close');
  await vi.advanceTimersByTimeAsync(1000);
  expect((await ended).message).toContain('SIGKILL');
});

it.each([
  ['FATAL ERROR: JavaScript heap out of memory', /bytes of memory/],
  ['Assertion failed', /died \(SIGABRT\)/],
])('blames the file for an abort only if it says so: %s', async (line, message) => {
  const { child, ended } = await preview();
  child.onOutput(line);
  child.die('SIGABRT');
  expect((await ended).message).toMatch(message);
});
