// Peak memory on a very large job, with a stand-in for the model. It reads /proc, so it needs Linux.
import { readFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import { parseArgs } from 'node:util';
import { Cluster, sentences } from './cluster.js';

/** The kernel's high-water marks of resident memory, added up over a process and its children. */
function peakMegabytes(pid: number): number {
  const kibibytes = Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))![1]);
  const children = readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').split(' ').filter(Boolean);
  return children.reduce((sum, child) => sum + peakMegabytes(Number(child)), Math.round((kibibytes * 1024) / 1e6));
}

async function countInOrder(input: Readable): Promise<number> {
  let count = 0;
  for await (const line of createInterface({ input })) {
    if (!line.startsWith(`{"id":"${count++}",`)) throw new Error(`Row ${count} is out of place: ${line.slice(0, 80)}`);
  }
  return count;
}

export async function memory(args: string[]) {
  const options = { rows: { type: 'string', default: '1000000' }, draws: { type: 'string', default: '3' } } as const;
  const { values } = parseArgs({ args, options });
  const [rows, draws] = [Number(values.rows), Number(values.draws)];
  const cluster = await Cluster.open();
  try {
    cluster.addTinyModel('stand-in');
    const input = cluster.file('input.txt', sentences(rows));
    const worker = cluster.spawn('dist/bench/cluster/stand-in-workers.js', ['1', '0', `${draws}`]);
    const [api, reducer] = [cluster.serve('api'), cluster.serve('reducer')];
    await cluster.listening();
    const started = performance.now();
    const recipe = { searches: [{ type: 'sample' as const, count: draws }] };
    const job = await cluster.submit(input, { models: ['stand-in'], recipe });
    await cluster.finished(job);
    const seconds = (performance.now() - started) / 1000;
    const rowsOut = await cluster.client.results(job, { format: 'jsonl' }, countInOrder);
    const redis = peakMegabytes(Number(/process_id:(\d+)/.exec(await cluster.withRedis((r) => r.info('server')))![1]));
    const peaks = Object.entries({ api, worker, reducer }).map(
      ([name, { child }]) => [name, peakMegabytes(child.pid!)] as const,
    );
    const met = rowsOut === rows && redis < 100 && peaks.every(([, peak]) => peak < 500);
    return {
      generator: 'stand-in',
      rows,
      draws,
      rowsOut,
      seconds,
      peakMegabytes: { ...Object.fromEntries(peaks), redis },
      met,
    };
  } finally {
    await cluster.close();
  }
}
