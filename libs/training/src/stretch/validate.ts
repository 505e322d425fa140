import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { type Manifest, pinModel } from '#checkpoint';
import { openGenerator } from '#engine';
import { type JobStore, type Watch, withKinds } from '#jobs';
import { forgetConverted } from '#network';
import { jobOptionsSchema, type Samples, type TrainingData } from '#schemas';
import { openStore } from '#store';
import { openJob, resolveSettings, runJob, submitJob, translation, withLanguages } from '#translation';
import { inScratchFolder } from '../folders.js';
import type { Pairs } from '../objects.js';

const sampleCount = 5;

/** Evenly spaced, since neighbours come from one tablet. They are the same pairs at each validation. */
async function samplesOf(store: JobStore, id: string): Promise<Samples['pairs']> {
  const { rows } = await (await openJob(store, id)).assembledWindow(0).read();
  const count = Math.min(sampleCount, rows.length);
  return Array.from({ length: count }, (_, i) => {
    const { source, reference = '', translation } = rows[Math.floor((i * rows.length) / count)];
    return { source, reference, translation };
  });
}

/** Scores a model by an ordinary translation job, so that it is judged exactly as it will be used. */
export function validate(
  manifest: Manifest,
  pairs: Pairs,
  task: TrainingData,
  watch: Watch & { threads?: number },
): Promise<{ score: number; samples: Samples['pairs'] }> {
  return inScratchFolder(async (scratch) => {
    const input = join(scratch, 'validation.jsonl');
    await writeFile(input, pairs.map(([text, reference]) => `${JSON.stringify({ text, reference })}\n`).join(''));
    const pinned = await pinModel({ ...manifest, name: 'checkpoint' });
    const { preset, prefix, from, to = task.language } = task;
    const options = jobOptionsSchema.parse({ preset, prefix, from, to, recipe: 'beam', referenceColumn: 'reference' });
    const settings = resolveSettings(options, [await withLanguages({ manifest, pinned }, options)]);
    // An untrained model repeats itself up to the length limit, which is most of the work.
    settings.recipe.stopLoops = true;
    const store = withKinds(await openStore(join(scratch, 'store')), { translate: translation });
    const { job } = await submitJob(store, { input, settings, attended: true });
    const open = () => openGenerator(pinned, { device: 'cpu', precision: 'int8', threads: watch.threads });
    try {
      const { scores } = await runJob(store, job.id, {
        openGenerator: open,
        signal: watch.signal,
        onProgress: () => watch.onProgress?.(),
      });
      return { score: scores!.chosen.score, samples: await samplesOf(store, job.id) };
    } finally {
      await forgetConverted(pinned, 'int8');
    }
  });
}
