import { describe, expect, test } from 'vitest';
import recorded from '../../../test/fixtures/metrics/scores.json' with { type: 'json' };
import significance from '../../../test/fixtures/metrics/significance.json' with { type: 'json' };
import { Scorer, scoreSentence } from './scorer.js';

const near = ([bleu, chrf]) => ({
  bleu: expect.closeTo(bleu, 10),
  chrf: expect.closeTo(chrf, 10),
  score: expect.closeTo(Math.sqrt(bleu * chrf), 10),
});

test.each(recorded.cases)('equals sacrebleu with $tokenize and $references references', (expected) => {
  const scorer = new Scorer(expected.tokenize);
  const sentences = recorded.rows.map(([text, ...references]) =>
    scorer.add(text, references.slice(0, expected.references)),
  );
  expect(sentences).toEqual(expected.sentences.map(near));
  expect(scorer.corpus()).toMatchObject(near(expected.corpus));
});

test('a short text has a BLEU as a sentence and none as a corpus', () => {
  const scorer = new Scorer();
  scorer.add('the wall', ['the wall']);
  expect([scoreSentence('the wall', ['the wall']).bleu, scorer.corpus().bleu]).toEqual([100, 0]);
});

test('the signature names the tokenizer and the number of references', () => {
  const scorer = new Scorer('zh');
  scorer.add('墙', ['墙', '城墙']);
  expect(scorer.corpus().signature).toMatch(/^nrefs:2\|.*\|tok:zh\|/);
  scorer.add('墙', ['墙']);
  expect(scorer.corpus().signature).toMatch(/^nrefs:var\|/);
});

describe('the bootstrap', () => {
  function scorerOf(texts, repeats = 1) {
    const scorer = new Scorer();
    for (let i = 0; i < repeats; i++) texts.forEach((text, row) => scorer.add(text, [significance.references[row]]));
    return scorer;
  }

  test.each(significance.cases)('agrees with sacrebleu on $repeats x 100 rows', (expected) => {
    const scorer = scorerOf(significance.output, expected.repeats);
    const interval = scorer.interval();
    const { pValue } = scorer.compare(scorerOf(significance.baseline, expected.repeats));
    for (const metric of ['bleu', 'chrf']) {
      const [low, high] = interval[metric];
      expect(Math.abs((high - low) / 2 / expected[metric].halfWidth - 1)).toBeLessThan(0.1);
      expect(scorer.corpus()[metric]).toSatisfy((score) => low < score && score < high);
      expect(Math.abs(pValue[metric] - expected[metric].p)).toBeLessThan(0.03);
    }
  });

  test('finds no difference between a system and itself, grouped rows included', () => {
    expect(scorerOf(significance.output, 50).compare(scorerOf(significance.output, 50))).toMatchObject({
      difference: { score: 0 },
      differenceInterval: { score: [0, 0] },
      pValue: { bleu: 1, chrf: 1, score: 1 },
    });
  });
});
