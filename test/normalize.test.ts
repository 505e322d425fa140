import { spawnSync } from 'node:child_process';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { lacks, startS3 } from './support/servers.js';

function normalize(args: string[], input = '', env = {}) {
  const options = { input, env: { ...process.env, ...env }, encoding: 'utf8' } as const;
  return spawnSync(process.execPath, ['bin/karum.js', 'normalize', '--preset', 'akkadian', ...args], options);
}

const table = 'id,transliteration,translation\n007,ḫa-x 0.5,he (?) paid\n';

describe('karum normalize', () => {
  it('prints one line for each line of standard input', () => {
    expect(normalize(['-'], 'sza x\n\nu3\n').stdout).toBe('ša <gap>\n\nù\n');
  });

  it("tidies a piped table's translations and keeps its other columns", () => {
    const { stdout } = normalize(['-', '--side', 'target', '--keep-columns', '--format', 'csv'], table);
    expect(stdout).toBe('id,text,transliteration\n007,He paid,ḫa-x 0.5\n');
  });

  it('exits with 2 for a preset that does not exist', () => {
    expect(normalize(['-', '--preset', 'hittite'])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('plain'),
    });
  });
});

describe.skipIf(lacks('files on S3', 's3'))('files on S3', () => {
  let s3;
  beforeAll(async () => void (s3 = await startS3()));
  afterAll(() => s3.close());

  it.each(['a.csv.gz', 'a.parquet'])('writes and reads %s', (name) => {
    const path = `${s3.env.KARUM_STORE}/${name}`;
    expect(normalize(['-', '-o', path], table, s3.env).status).toBe(0);
    expect(normalize([path, '--format', 'jsonl'], '', s3.env).stdout).toBe('{"id":"007","text":"ha-<gap> ½"}\n');
  });

  it('names an object that does not exist', () => {
    expect(normalize([`${s3.env.KARUM_STORE}/none.csv`], '', s3.env).stderr).toMatch(/none.csv does not exist/);
  });
});
