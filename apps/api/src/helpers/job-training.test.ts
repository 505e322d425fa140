import { readFileSync } from 'node:fs';
import { beforeAll, expect, it } from 'vitest';
import { openUpload } from '#jobs';
import { correctSegment } from '#review';
import { lines, translated } from '../../../../test/support/jobs.js';
import { planFromJob } from './job-training.js';

let store, id;
beforeAll(async () => {
  ({ store, id } = await translated(lines(60), { options: { prefix: 'say: ' } }));
  for (let position = 0; position < 50; position++)
    await correctSegment(store, id, { position, segment: 0 }, `Zeile Nummer ${position}`);
});

async function planned(request) {
  const plan = await planFromJob(store, id, request, 1e6);
  const read = async ({ file }) => readFileSync((await openUpload(store, file)).path, 'utf8');
  const texts = await Promise.all(plan.stages[0].files.map(read));
  const count = (text, origin) => text.split(`"origin":"${origin}"`).length - 1;
  return { ...plan, sets: texts.map((text) => ({ human: count(text, 'human'), model: count(text, 'model') })) };
}

it("holds out only corrections from the job's own model, and keeps its prompt", async () => {
  const sets = [
    { human: 50, model: 0 },
    { human: 0, model: 10 },
  ];
  expect(await planned({ model: 'large', minConfidence: 0 })).toMatchObject({ sets, validation: 0.2, prefix: 'say: ' });
});

it('gives another model one file, and leaves it its own prompt', async () => {
  const { sets, validation, prefix } = await planned({ model: 'other', minConfidence: 0 });
  expect([sets, validation, prefix]).toEqual([[{ human: 50, model: 10 }], undefined, undefined]);
});

it('takes the corrections alone when no confidence is given', async () => {
  expect(await planned({ new: 'tiny' })).toMatchObject({
    sets: [{ human: 50, model: 0 }],
    new: 'tiny',
    preset: 'plain',
  });
});
