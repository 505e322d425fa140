import type { Readable } from 'node:stream';
import busboy from 'busboy';
import type { Request } from 'express';
import { InputError, messageOf } from '#errors';

interface SentFile {
  name?: string;
  bytes: AsyncIterable<Buffer>;
}

const badForm = (error: unknown) =>
  new InputError(`The form cannot be read (${messageOf(error)}). Send one file in it, or the file itself as the body.`);

/** The stream is left open, so that a refusal can still be sent. */
async function* bytesOf(stream: Readable): AsyncGenerator<Buffer> {
  try {
    yield* stream.iterator({ destroyOnReturn: false });
  } catch (error) {
    throw new InputError(`The upload broke off (${messageOf(error)}). Send it again.`);
  }
}

function fileInForm(request: Request): Promise<SentFile> {
  return new Promise<SentFile>((resolve, reject) => {
    const form = busboy({ headers: request.headers, defParamCharset: 'utf8', limits: { files: 1, fields: 0 } });
    form.on('error', reject).on('close', () => reject(new Error('it has no file')));
    form.on('file', (_, file, { filename }) => {
      // An error that comes before the file is read must not go unhandled. Reading throws it again.
      file.on('error', () => {});
      async function* bytes() {
        yield* bytesOf(file);
        await ended;
      }
      resolve({ name: filename, bytes: bytes() });
    });
    const ended = new Promise((done, fail) => {
      form.on('close', done).on('filesLimit', () => fail(badForm('it has several files')));
    });
    ended.catch(() => {});
    request.on('error', (error) => form.destroy(error)).pipe(form);
  }).catch((error: unknown) => Promise.reject(badForm(error)));
}

/** The file in a request: the body itself, or the one file of a multipart form. */
export async function fileIn(request: Request): Promise<SentFile> {
  return request.is('multipart/form-data') ? fileInForm(request) : { bytes: bytesOf(request) };
}
