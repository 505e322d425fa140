import { ForbiddenException } from '@nestjs/common';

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
