import { existsSync, readFileSync } from 'node:fs';
import type { ZodType } from 'zod';
import { InputError, messageOf, parseInput } from '#errors';

export function readJson<T>(schema: ZodType<T>, path: string): T {
  if (!existsSync(path)) throw new InputError(`${path} is missing. Copy the model's whole folder.`);
  return parseJson(schema, readFileSync(path), path);
}

export function parseJson<T>(schema: ZodType<T>, bytes: Buffer, path: string): T {
  refuseLfsPointer(bytes, path);
  let value: unknown;
  try {
    value = JSON.parse(new TextDecoder().decode(bytes));
  } catch (error) {
    throw new InputError(`${path} is not valid JSON: ${messageOf(error)}`);
  }
  return parseInput(schema, value, path);
}

export function readOptionalJson<T>(schema: ZodType<T>, path: string): T | undefined {
  return existsSync(path) ? readJson(schema, path) : undefined;
}

/** A clone made without Git LFS has a few lines of text in place of each large file. */
export function refuseLfsPointer(start: Buffer, path: string): void {
  if (start.toString('latin1', 0, 8) === 'version ') {
    throw new InputError(`${path} is a Git LFS pointer, not the file itself. Run "git lfs pull" in its folder.`);
  }
}
