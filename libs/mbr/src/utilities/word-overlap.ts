// Bag-of-words similarities over BLEU's tokens. A text with no words scores 0 against everything.
import { type TokenizerName, tokenizers } from '#metrics';

/** The cosine of two texts' word counts. */
export function pairwiseCosine(texts: readonly string[], tokenize: TokenizerName): Float64Array {
  return similarities(texts.map(tokenizers[tokenize]), (product, a, b) => product / Math.sqrt(a * b));
}

/** The distinct words that two texts share, over those that either has. */
export function pairwiseJaccard(texts: readonly string[], tokenize: TokenizerName): Float64Array {
  const sets = texts.map((text) => new Set(tokenizers[tokenize](text)));
  return similarities(sets, (shared, a, b) => shared / (a + b - shared));
}

/** `similarity` is given the dot product of two bags' counts, and that of each bag with itself. */
function similarities(bags: Iterable<string>[], similarity: (product: number, a: number, b: number) => number) {
  const size = bags.length;
  const products = new Float64Array(size * size);
  for (const holders of holdersByWord(bags)) {
    for (const a of holders) {
      for (const b of holders) products[a.bag * size + b.bag] += a.count * b.count;
    }
  }
  const own = bags.map((_, i) => products[i * size + i]);
  return products.map((product, cell) =>
    product === 0 ? 0 : 100 * similarity(product, own[Math.floor(cell / size)], own[cell % size]),
  );
}

function holdersByWord(bags: Iterable<string>[]) {
  const byWord = new Map<string, { bag: number; count: number }[]>();
  for (const [bag, words] of bags.entries()) {
    for (const word of words) {
      const holders = byWord.get(word);
      const last = holders?.at(-1);
      if (last?.bag === bag) last.count++;
      else if (holders) holders.push({ bag, count: 1 });
      else byWord.set(word, [{ bag, count: 1 }]);
    }
  }
  return byWord.values();
}
