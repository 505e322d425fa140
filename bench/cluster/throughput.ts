// One worker against the local run, with a real model. Both are timed as a user would: the whole `karum translate`.
import { parseArgs } from 'node:util';
import { findManifest } from '#checkpoint';
import { cacheFolder } from '#store';
import { Cluster } from './cluster.js';

const text = { type: 'string' } as const;

export async function throughput(args: string[]) {
  const options = { model: text, input: text, prefix: text, preset: text, recipe: text, precision: text, device: text };
  const { model, input, prefix, preset, device = 'cpu', ...job } = parseArgs({ args, options }).values;
  if (!model || !input) throw new Error('Give --model and --input.');
  const { name: _, ...manifest } = findManifest(model);
  const cluster = await Cluster.open({ KARUM_CACHE: cacheFolder() });
  try {
    cluster.addModel('measured', { ...manifest, prefix: prefix ?? manifest.prefix, preset: preset ?? manifest.preset });
    const settings = Object.entries({ model: 'measured', precision: 'int8', ...job });
    const flags = settings.flatMap(([flag, value]) => [`--${flag}`, value]);
    const timed = async (path: string, ...more: string[]) => {
      const started = performance.now();
      const output = await cluster.translate(path, [...flags, ...more]);
      return { output, seconds: (performance.now() - started) / 1000 };
    };
    // Fetches and converts the model, which neither side should pay for. Each side still loads it.
    await timed(cluster.file('warm.txt', 'a\n'), '--device', device);
    const local = await timed(input, '--device', device);
    cluster.serve('api');
    cluster.serve('reducer');
    cluster.serve('worker', ['--device', device]);
    await cluster.listening();
    const served = await timed(input, '--server', cluster.url);
    const [ratio, sameBytes] = [local.seconds / served.seconds, local.output === served.output];
    const rows = local.output.split('\n').length - 1;
    const met = ratio >= 0.9 && (sameBytes || device !== 'cpu');
    return { model, rows, localSeconds: local.seconds, clusterSeconds: served.seconds, ratio, sameBytes, met };
  } finally {
    await cluster.close();
  }
}
