import { join } from 'node:path';
import { encodeSafetensors, fetchModel, openCheckpoint, openSafetensors, readConfig } from '#checkpoint';
import { cpuLimit } from '#child';
import { findDevices, resolveDevice } from '#engine';
import { Trainer } from '#trainer';
import { batchesOf } from '../data/batches.js';
import { PairTokenizer } from '../data/tokens.js';
import { fetchFolder, storeFile } from '../folders.js';
import type { Preparation, RunState, StoredFolder, StoredTraining } from '../objects.js';
import { blankCheckpoint } from './blank-checkpoint.js';

export interface Machine {
  device?: 'auto' | 'cpu' | 'cuda' | 'webgpu';
  threads?: number;
}

const stateFile = 'state.safetensors';

/** Each trained tensor and its moments, under the names that they have in a checkpoint. */
const stateOf = ({ parameters }: Trainer) =>
  [...parameters].flatMap(([name, parameter]) =>
    (['values', 'firstMoment', 'secondMoment'] as const).flatMap((part) => {
      const values = parameter[part];
      return values ? { name: `${part}:${name}`, shape: parameter.shape, values: () => values } : [];
    }),
  );

export async function saveState({ store }: StoredTraining, key: string, trainer: Trainer): Promise<StoredFolder> {
  return { key, files: [await storeFile(store, key, stateFile, () => encodeSafetensors(stateOf(trainer)))] };
}

function loadState(trainer: Trainer, folder: string): void {
  const file = openSafetensors(join(folder, stateFile));
  try {
    for (const { name, values } of stateOf(trainer)) values().set(file.tensors.get(name)!.read());
  } finally {
    file.close();
  }
}

/** The model that a stage starts from: the result of the one before, the job's base, or seeded weights. */
async function startOf({ store, job }: StoredTraining, plan: Preparation, { start }: RunState, scratch: string) {
  const { base, seed } = job.training;
  const own = start ?? plan.blank;
  const { folder, adapterFolder } =
    own || !('pinned' in base)
      ? { folder: await fetchFolder(store, own!, join(scratch, 'start')), adapterFolder: undefined }
      : await fetchModel(base.pinned);
  const isBlank = own !== undefined && !start;
  return {
    folder,
    checkpoint: isBlank ? blankCheckpoint(readConfig(folder), String(seed)) : openCheckpoint(folder, adapterFolder),
  };
}

/** WebGPU is too slow to train on, so only CUDA is looked for. */
async function providerOf({ device = 'auto' }: Machine) {
  const found = device === 'cpu' ? device : (await resolveDevice(device, 'float32')).device;
  return found === 'cuda' ? findDevices.cuda()[0].provider : undefined;
}

/** A stage's trainer and batches, as they stood at `progress`. The caller closes the trainer. */
export async function openStage(
  stored: StoredTraining,
  plan: Preparation,
  progress: RunState,
  machine: Machine,
  scratch: string,
) {
  const { stage, state } = progress;
  const { stages, seed } = stored.job.training;
  const own = plan.stages[stage];
  const { folder, checkpoint } = await startOf(stored, plan, progress, scratch);
  const trainer = await Trainer.open(checkpoint, {
    ...own,
    lora: own.lora ? { rank: own.loraRank, parts: own.loraModules.split(',') } : undefined,
    seed: [seed, stage],
    threads: machine.threads ?? cpuLimit(),
    provider: await providerOf(machine),
    scratch,
  });
  try {
    if (state) loadState(trainer, await fetchFolder(stored.store, state, join(scratch, 'state')));
    const tokenizer = await PairTokenizer.of(folder);
    const datasets = stages[stage].data.map(async (data, index) => {
      const { pairs } = await stored.pairs(stage, index).read();
      return tokenizer.dataset(
        pairs.map((pair) => tokenizer.example(pair, data)),
        data,
        own.subwordDropout,
      );
    });
    return { trainer, folder, batchAt: batchesOf(await Promise.all(datasets), own, [seed, stage]) };
  } catch (error) {
    trainer.close();
    throw error;
  }
}
