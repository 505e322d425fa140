import { afterEach, expect, it, vi } from 'vitest';
import { createLog } from './log.js';
import { ServiceSettings } from './settings.js';

afterEach(() => vi.unstubAllEnvs());

function logged(fields, message = 'something') {
  const lines = [];
  createLog('worker', new ServiceSettings(), { write: (line) => lines.push(line) }).error(fields, message);
  return lines[0];
}

it('writes one JSON object with the service, the level and the fields', () => {
  expect(JSON.parse(logged({ job: 'a', shard: '0-1' }))).toMatchObject({
    service: 'worker',
    level: 'error',
    job: 'a',
    shard: '0-1',
  });
});

it.each([
  'cannot reach redis://user:sesame@host:6379/0',
  'cannot reach rediss://:se@sesame@host',
  'GET https://host/key?X-Amz-Signature=sesame&x=1',
  'GET /v1/jobs?a=1&token=sesame',
  'the header was "Bearer open\\"sesame"',
])('keeps the secret out of: %s', (text) => {
  vi.stubEnv('KARUM_API_TOKEN', 'open\\"sesame');
  const line = logged({ err: new Error(text), nested: { text } }, text);
  expect(line).not.toContain('sesame');
  expect(JSON.parse(line).msg).toContain('***');
});

it('shows the id of an access key, which is no secret', () => {
  vi.stubEnv('AWS_ACCESS_KEY_ID', 'karum');
  expect(logged({}, 's3://karum/store')).toContain('s3://karum/store');
});

it("leaves out an error's other fields", () => {
  const err = Object.assign(new Error('WRONGPASS'), { command: { name: 'auth', args: ['sesame'] } });
  expect(JSON.parse(logged({ err })).err).toEqual({ message: 'WRONGPASS', stack: err.stack });
});
