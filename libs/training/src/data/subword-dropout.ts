// Cuts some tokens into smaller ones, anew in each epoch, as BPE-dropout does (Provilkov et al., 2020). A model that has
// seen a word in several cuts can put together words and names that it has not seen.
import type { Tokenizer } from '#checkpoint';
import type { Example } from '#trainer';

/** For each token, the pairs of tokens that spell the same text. */
function halvesOf(tokenizer: Tokenizer, vocabSize: number): number[][][] {
  // After another token, a token keeps the space that it starts with.
  const before = tokenizer.encode('a').findLast((token) => !tokenizer.drops(token))!;
  const skipped = tokenizer.decode([before]).length;
  const texts = Array.from({ length: vocabSize }, (_, token) => tokenizer.decode([before, token]).slice(skipped));
  // A piece stands in place of a byte that spells the same, since bytes come first.
  const ids = new Map(
    texts.flatMap((text, token) => (text === '' || text.includes('\uFFFD') ? [] : [[text, token] as const])),
  );
  return texts.map((text) =>
    Array.from({ length: text.length }, (_, at) => [ids.get(text.slice(0, at)), ids.get(text.slice(at))]).filter(
      (pair): pair is number[] => !pair.includes(undefined),
    ),
  );
}

/** Each token is cut with the probability `rate`, and so is each of its halves. A side that gets too long stays as it was. */
export function subwordDropout(tokenizer: Tokenizer, vocabSize: number, rate: number, mostTokens: number) {
  const halves = halvesOf(tokenizer, vocabSize);
  return ({ source, target }: Example, random: (n: number) => number): Example => {
    let draws = 0;
    const cut = (token: number): number[] => {
      const lot = halves[token].length > 0 ? random(draws++) / rate : 1;
      return lot < 1 ? halves[token][Math.floor(lot * halves[token].length)].flatMap(cut) : [token];
    };
    const vary = (tokens: ArrayLike<number>) => {
      const varied = Array.from(tokens).flatMap(cut);
      return varied.length > mostTokens ? tokens : varied;
    };
    return { source: vary(source), target: vary(target) };
  };
}
