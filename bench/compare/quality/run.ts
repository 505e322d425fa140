import { readFileSync } from 'node:fs';
import { score as evaluate } from '#karum';
import { workPath, writeRows } from '../context.js';
import type { Example } from '../inputs.js';
import { karum } from '../karum.js';

export function translate(examples: Example[], ...args: string[]) {
  const output = workPath('quality.jsonl');
  const { seconds } = karum('translate', writeRows('quality-input.jsonl', examples), '-o', output, ...args);
  const rows = readFileSync(output, 'utf8')
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line) as { translation: string; confidence: number });
  return { seconds, rows, texts: rows.map(({ translation }) => translation) };
}

export const score = (texts: string[], examples: Example[], baseline?: string[]) =>
  evaluate(texts, { references: [examples.map(({ reference }) => reference!)], baseline });
