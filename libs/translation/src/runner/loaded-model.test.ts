import { setImmediate } from 'node:timers/promises';
import { expect, it } from 'vitest';
import { gate, largeModel, settingsOf } from '../../../../test/support/jobs.js';
import { LoadedModel } from './loaded-model.js';

function setUp(fails = () => false) {
  const events = [];
  const loaded = new LoadedModel(async ({ pinned: { name } }) => {
    if (fails()) throw new Error('no weights');
    events.push(`open ${name}`);
    return { close: async () => events.push(`close ${name}`) };
  });
  const use = (name, work?) =>
    loaded.use(async (open) => {
      const settings = settingsOf({}, [largeModel(name)]);
      await open(settings.models[0], settings);
      await work;
      events.push(`used ${name}`);
    });
  return { events, use };
}

it('shares a model, and closes it before it opens the next but only when its tasks have ended', async () => {
  const { events, use } = setUp();
  const { opened, open } = gate();
  const tasks = [use('a', opened), use('a'), use('b'), use('a')];
  await setImmediate();
  expect(events).toEqual(['open a', 'used a']);
  open();
  await Promise.all(tasks);
  expect(events.slice(2)).toEqual(['used a', 'close a', 'open b', 'used b', 'close b', 'open a', 'used a']);
});

it('tries again after a model failed to load', async () => {
  let tries = 0;
  const { events, use } = setUp(() => tries++ === 0);
  await expect(use('a')).rejects.toThrow('no weights');
  await use('a');
  expect(events).toEqual(['open a', 'used a']);
});
