import type { Response } from 'express';
import { formats } from '#corpus';
import { getJob, type JobRecord, type JobStore } from '#jobs';
import type { Download } from '../helpers/helper-process.js';
import type { HelperPool } from '../helpers/pool.js';

/** A client that takes nothing for this long is dropped, so that it does not hold a helper. */
const stallMilliseconds = 120_000;

/** Settles when the client has taken the bytes, and rejects if it has gone. */
export async function send(response: Response, chunk: string | Buffer): Promise<void> {
  const stalled = setTimeout(() => response.destroy(), stallMilliseconds);
  let leave!: () => void;
  await new Promise<void>((resolve, reject) => {
    response.once('close', (leave = () => reject(new Error('The client has gone.'))));
    response.write(chunk, (error) => (error ? reject(error) : resolve()));
  }).finally(() => {
    clearTimeout(stalled);
    response.off('close', leave);
  });
}

/** Only the input's own extension is dropped: the dot in `Letters vol. 2` is part of the name. */
function stemOf({ name, input }: JobRecord): string {
  const [extension] = /\.[a-z]+(\.gz)?$/i.exec(input.name) ?? [];
  return extension && name.endsWith(extension) ? name.slice(0, -extension.length) : name;
}

/** Sends what a helper writes as a file named after the job, as in `tablets.translated.csv`. */
export async function sendFile(response: Response, store: JobStore, helpers: HelperPool, wanted: Download) {
  const job = await getJob(store, wanted.id);
  const [kind, { format }] = 'labels' in wanted ? ['pairs', wanted.labels] : ['translated', wanted.results];
  const { extension, mediaType } = formats[format];
  const stem = stemOf(job).replace(/[\p{Cc}\p{Cf}\p{Cs}/\\]/gu, '_');
  // Only with the first bytes, so that an earlier error is not sent as a file.
  const begin = () => response.headersSent || response.attachment(`${stem}.${kind}.${extension}`).type(mediaType);
  await helpers.for(response).download({ ...wanted, send: (chunk) => (begin(), send(response, chunk)) });
  begin();
  response.end();
}
