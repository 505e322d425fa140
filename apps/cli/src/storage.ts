import { InputError } from '#errors';
import { type FreeOptions, freeStorage, type Holding, storageUsage } from '#karum';
import { table } from './table.js';

const sizeOf = (holdings: Holding[]) => `${(holdings.reduce((sum, { bytes }) => sum + bytes, 0) / 1e6).toFixed(1)} MB`;

export async function show({ json }: { json?: boolean }): Promise<void> {
  const usage = await storageUsage();
  if (json) return console.log(JSON.stringify(usage, null, 2));
  const { store, cache, holdings } = usage;
  const row = (label: string, own: Holding[]) => [label, `${own.length}`, sizeOf(own)];
  const ofKind = (kind: string) => holdings.filter((holding) => holding.kind === kind);
  const kinds = [...new Set(holdings.map(({ kind }) => kind))].map((kind) => row(kind, ofKind(kind)));
  console.log(`Store: ${store}\nCache: ${cache}\n`);
  console.log(table([['WHAT', 'COUNT', 'SIZE'], ...kinds, row('in all', holdings)], 'left'));
  console.log("\nDownloads from Hugging Face are in its own cache, which Python shares, and aren't counted.");
}

export async function free(options: FreeOptions): Promise<void> {
  if (options.jobsOlderThan === undefined && (options.corrected || !options.cache)) {
    throw new InputError('Say what to free: --cache, or --jobs-older-than DAYS with or without --corrected.');
  }
  const freed: Holding[] = [];
  for await (const holding of freeStorage(options)) {
    freed.push(holding);
    console.log(`${holding.key}  ${sizeOf([holding])}`);
  }
  console.error(`${options.dryRun ? 'Would free' : 'Freed'} ${sizeOf(freed)}.`);
}
