import { parse } from 'node:path';
import type { Response } from 'express';
import { type Format, formats } from '#corpus';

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

/** Sends what `produce` writes as a file named after the job, as in `tablets.translated.csv`. */
export async function sendFile(
  response: Response,
  { name, kind, format }: { name: string; kind: string; format: Format },
  produce: (write: (chunk: Buffer) => Promise<void>) => Promise<void>,
): Promise<void> {
  const { extension, mediaType } = formats[format];
  const stem = parse(name.replace(/[\p{Cc}\p{Cf}\p{Cs}/\\]/gu, '_')).name;
  // Only with the first bytes, so that an earlier error is not sent as a file.
  const begin = () => response.headersSent || response.attachment(`${stem}.${kind}.${extension}`).type(mediaType);
  await produce((chunk) => {
    begin();
    return send(response, chunk);
  });
  begin();
  response.end();
}
