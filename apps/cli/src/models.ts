import { z } from 'zod';
import { addManifest, findManifest, listManifests, type Manifest, pinModel, precisions } from '#checkpoint';
import { parseInput } from '#errors';
import { table } from './table.js';

export function list({ json }: { json?: boolean }): void {
  const manifests = listManifests();
  if (json) return console.log(JSON.stringify(manifests, null, 2));
  const rows = manifests.map(({ name, id, preset = '', licence = '', prefix }) => {
    return [name, id, preset, licence, JSON.stringify(prefix) ?? ''];
  });
  console.log(table([['NAME', 'ID', 'PRESET', 'LICENCE', 'PREFIX'], ...rows], 'left'));
}

export async function pull(models: string[], flags: { adapter?: string; precision: string }): Promise<void> {
  const { convertModel } = await import('#network');
  const precision = parseInput(z.enum(precisions), flags.precision, '--precision');
  for (const manifest of models.map(findManifest)) {
    const pinned = await pinModel({ ...manifest, adapter: flags.adapter ?? manifest.adapter }, { refresh: true });
    await convertModel(pinned, precision);
    console.log(`${pinned.name} (${pinned.digest.slice(0, 12)}) is ready in ${precision}.`);
  }
}

export async function add(name: string, id: string, flags: Omit<Manifest, 'id'>): Promise<void> {
  console.log(`Wrote ${await addManifest({ name, id, ...flags })}`);
}
