import { pathToFileURL } from 'node:url';
import { afterAll, expect, it, vi } from 'vitest';
import { LimitError } from '#errors';
import { fileOf } from '../../../test/support/jobs.js';
import { Child } from './child.js';

const built = (lib) => JSON.stringify(new URL(`../../../dist/libs/${lib}/src/index.js`, import.meta.url));
const program = `
  import { once } from 'node:events';
  import { answerParent } from ${built('child')};
  import { LimitError } from ${built('errors')};
  answerParent({
    echo: (...args) => args,
    pid: () => process.pid,
    sum: async ({ next }) => (await next(1)) + (await next(2)),
    wait: async ({ signal, onStart }) => (onStart(), once(signal, 'abort').then(() => 'stopped')),
    refuse() { throw new LimitError('too large'); },
    die() { console.error('last words'); process.kill(process.pid, 'SIGKILL'); },
  });`;
const onOutput = vi.fn();
const child = new Child({ entry: pathToFileURL(fileOf('child.mjs', program)), name: 'the child', onOutput });
const { remote } = child;
afterAll(() => child.close());

it('passes any number of arguments, with their types', async () => {
  const args = [['a'], { bytes: Buffer.from('b'), none: null, big: 1n }, undefined];
  expect(await remote.echo(...args)).toEqual(args);
});

it("calls an argument's functions back, and gives their results and errors", async () => {
  expect(await remote.sum({ next: async (n) => 10 * n })).toBe(30);
  await expect(remote.sum({ next: () => Promise.reject(new Error('gone')) })).rejects.toThrow('gone');
});

it('passes an abort on, and starts no call that is aborted already', async () => {
  const stop = new AbortController();
  expect(await remote.wait({ signal: stop.signal, onStart: () => stop.abort() })).toBe('stopped');
  await expect(remote.wait({ signal: stop.signal })).rejects.toThrow('aborted');
});

it('keeps the class of an error', async () => {
  await expect(remote.refuse()).rejects.toThrow(LimitError);
});

it('rejects every call in flight when the process dies, and starts another for the next', async () => {
  const pid = await remote.pid();
  const calls = [remote.wait({ signal: new AbortController().signal, onStart() {} }), remote.die()];
  await Promise.all(calls.map((call) => expect(call).rejects.toThrow('the child died (SIGKILL)')));
  expect(await remote.pid()).not.toBe(pid);
  expect(onOutput).toHaveBeenCalledWith('last words');
});

it('ends the process when it is closed, and starts no other', async () => {
  const pid = await remote.pid();
  await child.close();
  expect(() => process.kill(pid, 0)).toThrow('ESRCH');
  await expect(remote.pid()).rejects.toThrow('was closed');
});
