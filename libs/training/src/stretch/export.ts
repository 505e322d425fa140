import { copyFile, mkdir, readdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { encodeSafetensors, tokenizerInputs } from '#checkpoint';
import type { Trainer } from '#trainer';

/** The files of a Hugging Face folder that training leaves as they are. */
const unchanged = [...tokenizerInputs, 'generation_config.json', 'special_tokens_map.json'];

/** Writes the model as it now is, with any adapter merged in, as Transformers saves one. */
export async function exportModel(trainer: Trainer, baseFolder: string, path: string): Promise<void> {
  await mkdir(path);
  for (const name of await readdir(baseFolder))
    if (unchanged.includes(name) && name !== 'config.json') await copyFile(join(baseFolder, name), join(path, name));
  const { torch_dtype: _old, ...config } = JSON.parse(
    await readFile(join(baseFolder, 'config.json'), 'utf8'),
  ) as Record<string, unknown>;
  await writeFile(join(path, 'config.json'), JSON.stringify({ ...config, dtype: 'float32' }, null, 2));
  await writeFile(join(path, 'model.safetensors'), encodeSafetensors(trainer.mergedTensors()));
}

/** Writes the adapter alone, as PEFT saves one. */
export async function exportAdapter(trainer: Trainer, baseId: string | undefined, path: string): Promise<void> {
  const { config, tensors } = trainer.adapter();
  await mkdir(path);
  await writeFile(
    join(path, 'adapter_config.json'),
    JSON.stringify({ ...config, base_model_name_or_path: baseId ?? null }, null, 2),
  );
  await writeFile(join(path, 'adapter_model.safetensors'), encodeSafetensors(tensors));
}
