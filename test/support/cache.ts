// Each test file, and each command that it starts, converts its models into a cache of its own.
import { randomUUID } from 'node:crypto';
import { rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll } from 'vitest';
import { cacheFolder } from '#store';

// The servers that tests install are slow to fetch, so they stay in the user's cache.
process.env.KARUM_TEST_PROGRAMS ||= cacheFolder();

const cache = join(tmpdir(), `karum-cache-${randomUUID()}`);
process.env.KARUM_CACHE = cache;
afterAll(() => rmSync(cache, { recursive: true, force: true }));
