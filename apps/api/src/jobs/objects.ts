import { ForbiddenException } from '@nestjs/common';
import { InputError } from '#errors';

/** Each ends in a slash, so that `s3://corpus` does not allow `s3://corpus-private`. */
export function readInputPrefixes(): string[] {
  const given = (process.env.KARUM_INPUT_PREFIXES ?? '').split(',').flatMap((prefix) => prefix.trim() || []);
  const bad = given.find((prefix) => !/^s3:\/\/[^/]/.test(prefix));
  if (bad)
    throw new InputError(`KARUM_INPUT_PREFIXES has ${bad}. Write each as s3://bucket/prefix, with commas between.`);
  return given.map((prefix) => prefix.replace(/\/*$/, '/'));
}

/** Some S3 servers and proxies resolve dots, backslashes and doubled slashes, which would lead out of the prefix. */
const isPlain = (address: string) => !/[\\\p{Cc}]|\/\.{0,2}(\/|$)/u.test(address.slice('s3://'.length));

/** An object that a request may name: under one of the operator's prefixes, and outside the store of jobs. */
export function allowedObject(address: string, prefixes: string[], store: string): string {
  const isAllowed = prefixes.some((prefix) => address.startsWith(prefix));
  if (isAllowed && isPlain(address) && !address.startsWith(store.replace(/\/*$/, '/'))) return address;
  throw new ForbiddenException(
    'The object is not under a prefix that this server allows (KARUM_INPUT_PREFIXES). Upload the file instead.',
  );
}
