import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll } from 'vitest';
import { collect, openRows } from '#corpus';

export const folder = mkdtempSync(join(tmpdir(), 'karum-read-'));
afterAll(() => rmSync(folder, { recursive: true }));

export function file(name, content) {
  writeFileSync(join(folder, name), content);
  return join(folder, name);
}
export const read = async (name, content, options?) => collect(await openRows(file(name, content), options));
export const texts = async (name, content, options?) => (await read(name, content, options)).map(({ text }) => text);
