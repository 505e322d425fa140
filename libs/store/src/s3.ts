import { posix } from 'node:path';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { type GetObjectCommandOutput, NoSuchKey, NotFound, paginateListObjectsV2, S3 } from '@aws-sdk/client-s3';
import { Upload } from '@aws-sdk/lib-storage';
import { type Action, patiently, statusOf, storeErrorOf } from './s3-faults.js';
import type { Body, ObjectInfo, Store } from './store.js';

export class S3Store implements Store {
  private readonly client: S3;
  private hasAnswered = false;

  constructor(
    readonly location: string,
    private readonly bucket: string,
    private readonly prefix: string,
  ) {
    const { AWS_ENDPOINT_URL, AWS_ENDPOINT_URL_S3, AWS_REGION, AWS_DEFAULT_REGION, AWS_MAX_ATTEMPTS } = process.env;
    // The SDK is pinned to a release that supports this Node, so its notice about later ones is only noise.
    process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED ??= 'true';
    const custom = Boolean(AWS_ENDPOINT_URL_S3 ?? AWS_ENDPOINT_URL);
    this.client = new S3({
      forcePathStyle: custom,
      region: AWS_REGION ?? AWS_DEFAULT_REGION ?? (custom ? 'us-east-1' : undefined),
      followRegionRedirects: true,
      // Several S3 servers refuse the checksums that the SDK adds by default.
      requestChecksumCalculation: 'WHEN_REQUIRED',
      responseChecksumValidation: 'WHEN_REQUIRED',
      requestHandler: { connectionTimeout: 5000, socketTimeout: 20_000 },
      retryStrategy: patiently(
        (hasAnswered) => (this.hasAnswered = hasAnswered),
        Number(AWS_MAX_ATTEMPTS) || undefined,
      ),
    });
  }

  async get(key: string): Promise<Buffer | undefined> {
    const stream = await this.stream(key);
    return stream && buffer(stream);
  }

  async stream(key: string): Promise<Readable | undefined> {
    const first = await this.ifPresent('GetObject', key, this.client.getObject(this.address(key)));
    return first && Readable.from(this.resuming(key, first), { objectMode: false });
  }

  async head(key: string): Promise<ObjectInfo | undefined> {
    const found = await this.ifPresent('GetObject', key, this.client.headObject(this.address(key)));
    return found && infoOf(key, { ...found, Size: found.ContentLength });
  }

  async put(key: string, body: Body): Promise<void> {
    const whole = typeof body === 'string' || body instanceof Uint8Array;
    const params = { ...this.address(key), Body: whole ? body : Readable.from(body, { objectMode: false }) };
    await new Upload({ client: this.client, params }).done().catch((error: unknown) => {
      // An error that is not the SDK's comes from the body being written, and passes unchanged.
      if (whole || (error instanceof Error && '$metadata' in error)) this.fail(error, 'PutObject', key);
      throw error;
    });
  }

  claim(key: string, Body: string): Promise<boolean> {
    return this.client.putObject({ ...this.address(key), Body, IfNoneMatch: '*' }).then(
      () => true,
      // 409 is the answer while another write of the key is under way.
      (error: unknown) => ([409, 412].includes(statusOf(error)) ? false : this.fail(error, 'PutObject', key)),
    );
  }

  async ping(): Promise<void> {
    if (!this.hasAnswered) await this.names('active');
  }

  async *list(folder: string): AsyncIterable<ObjectInfo> {
    const root = this.under('').length;
    for await (const page of this.pages(folder))
      for (const object of page.Contents ?? []) yield infoOf(object.Key!.slice(root), object);
  }

  async names(folder: string, after?: string): Promise<string[]> {
    const names: string[] = [];
    const options = { Delimiter: '/', StartAfter: after && this.under(folder) + after };
    for await (const { Contents = [], CommonPrefixes = [] } of this.pages(folder, options)) {
      const keys = [...Contents.map(({ Key }) => Key!), ...CommonPrefixes.map(({ Prefix }) => Prefix!)];
      names.push(...keys.filter((key) => key !== this.under(folder)).map((key) => posix.basename(key)));
    }
    return names.sort();
  }

  async delete(key: string): Promise<void> {
    await this.ifPresent('DeleteObject', key, this.client.deleteObject(this.address(key)));
  }

  async deleteFolder(folder: string): Promise<void> {
    // One request an object: deleting many at once needs a checksum that S3 servers do not agree on.
    await Readable.from(this.list(folder)).forEach(({ key }: ObjectInfo) => this.delete(key), { concurrency: 32 });
  }

  /** The SDK does not retry a download that breaks off, so ask for the rest of the same object. */
  private async *resuming(key: string, first: GetObjectCommandOutput): AsyncIterable<Buffer> {
    let read = 0;
    for (let response = first; ;) {
      const before = read;
      try {
        for await (const chunk of response.Body as AsyncIterable<Buffer>) {
          read += chunk.length;
          yield chunk;
        }
        return;
      } catch (error) {
        if (read === first.ContentLength) return;
        if (read === before && response !== first) this.fail(error, 'GetObject', key);
        const rest = { ...this.address(key), Range: `bytes=${read}-`, IfMatch: first.ETag };
        response = await this.client.getObject(rest).catch((cause: unknown) => this.fail(cause, 'GetObject', key));
      }
    }
  }

  private async *pages(folder: string, options?: { Delimiter: string; StartAfter?: string }) {
    try {
      yield* paginateListObjectsV2(
        { client: this.client },
        { Bucket: this.bucket, Prefix: this.under(folder), ...options },
      );
    } catch (error) {
      this.fail(error, 'ListBucket', folder);
    }
  }

  private address(key: string): { Bucket: string; Key: string } {
    return { Bucket: this.bucket, Key: [this.prefix, key].filter(Boolean).join('/') };
  }

  private under(folder: string): string {
    const { Key } = this.address(folder);
    return Key && `${Key}/`;
  }

  private ifPresent<T>(action: Action, key: string, request: Promise<T>): Promise<T | undefined> {
    return request.catch((error: unknown) =>
      error instanceof NoSuchKey || error instanceof NotFound ? undefined : this.fail(error, action, key),
    );
  }

  private fail(error: unknown, action: Action, key: string): never {
    throw storeErrorOf(error, action, this.location, key);
  }
}

function infoOf(key: string, object: { Size?: number; ETag?: string; LastModified?: Date }): ObjectInfo {
  return { key, size: object.Size ?? 0, etag: object.ETag ?? '', modified: object.LastModified?.getTime() ?? 0 };
}
