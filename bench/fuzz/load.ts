import { readdirSync } from 'node:fs';
import type { FuzzTargets } from './target.js';

const folder = new URL('targets/', import.meta.url);

export const targetFiles = (): string[] => readdirSync(folder).filter((name) => name.endsWith('.js'));

export async function loadTargets(file: string): Promise<FuzzTargets> {
  const module: { targets: FuzzTargets } = await import(new URL(file, folder).href);
  return module.targets;
}
