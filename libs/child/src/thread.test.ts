import { execFileSync } from 'node:child_process';
import { afterAll, expect, it } from 'vitest';
import { fileOf } from '../../../test/support/jobs.js';
import { Thread } from './thread.js';

const built = JSON.stringify(new URL('../../../dist/libs/child/src/index.js', import.meta.url));
const entry = fileOf(
  'thread.mjs',
  `import { threadId } from 'node:worker_threads';
  import { answerThread } from ${built};
  answerThread({
    id: () => threadId,
    die: () => new Promise(() => setImmediate(() => { throw new Error('last words'); })),
  });`,
);
const thread = new Thread(entry, 'the thread');
afterAll(() => thread.close());

it('says why it died, and starts again for the next call', async () => {
  const first = await thread.remote.id();
  await expect(thread.remote.die()).rejects.toThrow('the thread died (last words)');
  expect(await thread.remote.id()).toBeGreaterThan(first);
});

it('keeps a program alive while it has a call, and no longer', () => {
  const program = `const { Thread } = await import(${built});
    console.log(await new Thread(${JSON.stringify(entry)}, 'the thread').remote.id());`;
  expect(execFileSync(process.execPath, ['--input-type=module', '-e', program], { encoding: 'utf8' })).toBe('1\n');
});
