// Each route of a local `karum serve`, through KarumClient. Every case has a new server, whose caches are empty.
import { createReadStream } from 'node:fs';
import { resolve } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { KarumClient, type ServedTraining } from '#karum';
import { ServiceProcess } from '../cluster/process.js';
import { akkadianModel } from '../compare/context.js';
import { type Case, karum } from './commands.js';
import type { Corpus } from './corpus.js';
import type { Time } from './timing.js';

async function get(url: string): Promise<ArrayBuffer> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url} answered ${response.status}.`);
  return response.arrayBuffer();
}

const served =
  (requests: (client: KarumClient, corpus: Corpus, time: Time, url: string) => Promise<void>): Case =>
  async (corpus, time) => {
    const server = new ServiceProcess(['bin/karum.js', 'serve', '--port', '0'], corpus.env);
    try {
      const url = await server.url();
      await requests(new KarumClient(url, { token: '' }), corpus, time, url);
    } finally {
      await server.kill('SIGTERM');
    }
  };

export const routeCases: Record<string, Case> = {
  async serve(corpus, time) {
    const server = new ServiceProcess(['bin/karum.js', 'serve', '--port', '0'], corpus.env);
    await time('karum serve, until it listens', () => server.url());
    await server.kill('SIGTERM');
  },
  server: served(async (client, { job }, time, url) => {
    for (const path of ['/healthz', '/readyz', '/metrics', '/', '/docs-json'])
      await time(`GET ${path}`, () => get(url + path));
    await time('GET /v1/server', () => client.info());
    await time('GET /v1/models', () => client.models());
    await time('GET /v1/jobs', () => client.list());
    await time('GET JOB', () => client.status(job));
    await time('GET JOB/events', () => client.watch(job));
  }),
  review: served(async (client, { job, rows }, time) => {
    const place = { position: rows.length - 1, segment: 0 };
    await time('GET JOB/rows, the last page', () => client.page(job, { offset: rows.length - 100 }));
    await time('GET JOB/rows?sort', () => client.page(job, { sort: 'confidence' }));
    await time('GET JOB/rows?search', () => client.page(job, { search: 'silver' }));
    await time('GET JOB/rows, every page', async () => {
      for await (const _ of client.rows(job));
    });
    await time('GET JOB/segments', () => client.segments(job));
    await time('GET JOB/segments?sort', () => client.segments(job, { sort: 'confidence' }));
    await time('GET JOB/segments?search', () => client.segments(job, { search: 'copper' }));
    await time('GET SEGMENT/pool, with a new helper', () => client.pool(job, place));
    await time('PUT SEGMENT/correction', () => client.correct(job, place, 'Corrected.'));
    await time('GET SEGMENT/history', () => client.history(job, place));
    await time('GET JOB/changes', () => client.changes(job));
    await time('DELETE SEGMENT/correction', () => client.withdrawCorrection(job, place));
  }),
  downloads: served(async (client, { job }, time) => {
    await client.pool(job, { position: 0, segment: 0 });
    for (const format of ['jsonl', 'csv', 'xlsx', 'parquet'] as const)
      await time(`GET JOB/results?format=${format}`, () => client.results(job, { format }, buffer));
    await time('GET JOB/results/summary', () => client.resultsSummary(job, { format: 'csv' }));
    await time('GET JOB/histogram', () => client.histogram(job));
    await time('GET JOB/labels', () => client.labels(job, { minConfidence: 0.5 }, buffer));
  }),
  comparison: served(async (client, { job, otherJob, rows }, time) => {
    await client.pool(job, { position: 0, segment: 0 });
    await time('GET JOB/comparison', () => client.compare(job, otherJob));
    await time('GET JOB/differences', () => client.differences(job, otherJob));
    await time('GET JOB/differences, a late page', () =>
      client.differences(job, otherJob, { offset: rows.length >> 1 }),
    );
  }),
  submission: served(async (client, corpus, time) => {
    await karum(corpus, 'models add served --preset akkadian', resolve(akkadianModel()));
    const upload = await time('POST /v1/files', () =>
      client.upload('pairs.jsonl', () => createReadStream(corpus.pairs)),
    );
    const request = { file: upload.id, models: ['served'] };
    await time('POST /v1/jobs/preview, with a new helper', () => client.preview(request));
    const { id } = (await time('POST /v1/jobs', () => client.submit(request))).job;
    await time('POST JOB/cancel', () => client.cancel(id));
    await time('POST JOB/retry', () => client.retry(id));
    await time('karum jobs cancel', () => karum(corpus, `jobs cancel ${id}`));
    await time('DELETE JOB', () => client.delete(id));
    await time('DELETE /v1/files/ID', () => client.deleteUpload(upload.id));
  }),
  selection: served(async (client, { otherJob }, time) => {
    await time('POST JOB/select, until done', async () => client.watch((await client.select(otherJob, 'chrf')).id));
  }),
  'job-training': served(async (client, corpus, time) => {
    const request = { minConfidence: 0.5, new: 'tiny', steps: 1, batchSize: 4 } as const;
    const { id } = (await time('POST JOB/train, with a new helper', () => client.train(corpus.job, request))).job;
    const { error } = await client.watch<ServedTraining>(id);
    if (error) throw new Error(error);
    await time('GET JOB/model/FILE', () => client.modelFile(id, 'model.safetensors', buffer));
    await time('karum jobs delete', () => karum(corpus, `jobs delete ${id}`));
  }),
};
