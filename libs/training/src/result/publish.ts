import { folderManifestFile, type Manifest } from '#checkpoint';
import { type JobFile, trainedModelName } from '#jobs';
import { readStored, storeFile } from '../folders.js';
import type { StoredTraining } from '../objects.js';
import { givesAdapter, mainTask } from '../settings.js';
import { modelCard } from './card.js';
import { drawCurves } from './curves.js';

const json = (value: unknown) => `${JSON.stringify(value, null, 2)}\n`;

/** Puts the best model, with its card, curves and manifest, in the job's `model` folder. The report marks the job as done. */
export async function publish(stored: StoredTraining): Promise<void> {
  const { store, job } = stored;
  const [plan, { progress }] = await Promise.all([stored.plan().read(), stored.latest()]);
  const { model, step, score } = progress!.best!;
  const { base } = job.training;
  const isAdapter = givesAdapter(job.training, plan);
  const report = { model: trainedModelName(job.id), isAdapter, step, score, ended: progress!.ended! };
  const { preset, prefix, from, language, to = language } = mainTask(job.training);
  const place =
    isAdapter && 'pinned' in base ? { id: base.pinned.id, revision: base.pinned.revision, adapter: '.' } : { id: '.' };
  const texts = {
    [folderManifestFile]: json({ ...place, preset, prefix, from, to } satisfies Manifest),
    'README.md': modelCard(job.training, plan, report),
    'curves.json': json(progress!.curve),
    'curves.svg': drawCurves(progress!.curve),
  };
  const key = `${stored.folder}/model`;
  const files: JobFile[] = [];
  for (const file of model.files)
    files.push(await storeFile(store, key, file.name, () => readStored(store, model.key, file)));
  for (const [name, text] of Object.entries(texts))
    files.push(await storeFile(store, key, name, () => [Buffer.from(text)]));
  await stored.report().write({ ...report, files });
  await store.deleteFolder(`${stored.folder}/checkpoints`);
}
