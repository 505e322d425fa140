const segmenter = new Intl.Segmenter(undefined, { granularity: 'word' });
const wordsOf = (text: string) => Array.from(segmenter.segment(text), ({ segment }) => segment);

/**
 * Splits a text into words, spaces and signs. Between the start and the end that it shares with the other text, a word
 * is changed if the other has fewer of it. Unlike an alignment, this takes linear time on a long row.
 */
export function changedWords(text: string, other: string) {
  const [words, others] = [wordsOf(text), wordsOf(other)];
  const shorter = Math.min(words.length, others.length);
  let [head, tail] = [0, 0];
  while (head < shorter && words[head] === others[head]) head++;
  while (head + tail < shorter && words.at(-1 - tail) === others.at(-1 - tail)) tail++;
  const unmatched = new Map<string, number>();
  for (const word of others.slice(head, others.length - tail)) unmatched.set(word, (unmatched.get(word) ?? 0) + 1);
  return words.map((word, i) => {
    if (i < head || i >= words.length - tail || !word.trim()) return { word, isChanged: false };
    const left = unmatched.get(word) ?? 0;
    unmatched.set(word, left - 1);
    return { word, isChanged: left <= 0 };
  });
}
