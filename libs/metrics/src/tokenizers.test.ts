import { expect, test } from 'vitest';
import recorded from '../../../test/fixtures/metrics/tokens.json' with { type: 'json' };
import { chrfWords, tokenizerNames, tokenizers } from './tokenizers.js';

test.each(tokenizerNames)('%s splits runs of points, digits and hyphens as sacrebleu does', (name) => {
  const column = 1 + tokenizerNames.indexOf(name);
  expect(recorded.map(([text]) => [text, tokenizers[name](text)])).toEqual(
    recorded.map((row) => [row[0], row[column]]),
  );
});

test('chrF++ splits one mark at most off a word', () => {
  expect(chrfWords('(hi) "so . a.b')).toEqual(['(hi', ')', '"', 'so', '.', 'a.b']);
});
