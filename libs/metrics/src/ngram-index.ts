import { isSpace } from './tokenizers.js';

/** Marks the end of each text. Code points and word ids are stored plus one, to keep 0 free for it. */
const END = 0;
const CODE_POINTS = 0x110000;

/**
 * An inverted index of the n-grams that a few texts share, one order at a time.
 *
 * The positions of an n-gram form a linked list, and splitting each list by the next symbol gives the lists of order
 * n + 1. So no n-gram is built or hashed, and one that only a single text holds is dropped with all its extensions.
 * An order takes time linear in the length of the texts, and the buffers are reused from load to load.
 */
export class NgramIndex {
  /** Each text's length in symbols. */
  lengths: number[] = [];
  /** The number of n-grams of the current order that two or more texts hold. */
  size = 0;
  /** N-gram g has the entries from `starts[g]` up to `starts[g + 1]`: a text (ascending) and its count there. */
  starts = new Int32Array(0);
  holders = new Int32Array(0);
  counts = new Int32Array(0);

  private order = 0;
  private symbols = new Int32Array(0);
  private owners = new Int32Array(0);
  private next = new Int32Array(0);
  private firsts = new Int32Array(0);
  private lasts = new Int32Array(0);
  private splitFirsts = new Int32Array(0);
  private splitLasts = new Int32Array(0);
  /** The list that each symbol last opened. It is never cleared: an entry is checked before it is used. */
  private listOf = new Int32Array(0);

  /** Loads the texts' code points, without whitespace. */
  loadCharacters(texts: readonly string[]): void {
    this.reserve(texts);
    const { symbols } = this;
    let at = 0;
    for (const text of texts) {
      const start = at;
      for (let i = 0; i < text.length; i++) {
        const codePoint = text.codePointAt(i)!;
        if (codePoint > 0xffff) i++;
        if (!isSpace(codePoint)) symbols[at++] = codePoint + 1;
      }
      this.close(start, at++);
    }
  }

  loadWords(texts: readonly (readonly string[])[]): void {
    this.reserve(texts);
    const ids = new Map<string, number>();
    const { symbols } = this;
    let at = 0;
    for (const words of texts) {
      const start = at;
      for (const word of words) {
        let id = ids.get(word);
        if (id === undefined) ids.set(word, (id = ids.size + 1));
        symbols[at++] = id;
      }
      this.close(start, at++);
    }
  }

  /** Moves to the next order, which is 1 after a load. */
  advance(): void {
    this.keepShared(this.split());
    this.order++;
  }

  /** How many n-grams of the current order a text has, shared or not. */
  total(text: number): number {
    return Math.max(0, this.lengths[text] - this.order + 1);
  }

  private reserve(texts: readonly { length: number }[]): void {
    let needed = 1;
    for (const { length } of texts) needed += length + 1;
    if (needed > this.symbols.length) {
      const buffer = () => new Int32Array(2 * needed);
      [this.starts, this.holders, this.counts] = [buffer(), buffer(), buffer()];
      [this.symbols, this.owners, this.next] = [buffer(), buffer(), buffer()];
      [this.firsts, this.lasts, this.splitFirsts, this.splitLasts] = [buffer(), buffer(), buffer(), buffer()];
    }
    if (this.listOf.length <= Math.max(CODE_POINTS, needed)) this.listOf = new Int32Array(CODE_POINTS + 2 * needed);
    this.lengths = [];
    this.order = 0;
    this.size = 0;
  }

  /** Ends a text, and adds its positions to the one list of order 0. */
  private close(start: number, end: number): void {
    const { owners, next } = this;
    const owner = this.lengths.push(end - start) - 1;
    this.symbols[end] = END;
    for (let at = start; at <= end; at++) {
      owners[at] = owner;
      next[at] = at + 1;
    }
    this.firsts[0] = 0;
    this.lasts[0] = end;
    this.size = 1;
  }

  /** Splits every list by the symbol that follows its n-gram, and returns the number of new lists. */
  private split(): number {
    const { symbols, next, firsts, lasts, splitFirsts, splitLasts, listOf, order, size } = this;
    let lists = 0;
    for (let parent = 0; parent < size; parent++) {
      const firstChild = lists;
      const last = lasts[parent];
      for (let at = firsts[parent]; ; at = next[at]) {
        const symbol = symbols[at + order];
        if (symbol !== END) {
          const list = listOf[symbol];
          if (list >= firstChild && list < lists && symbols[splitFirsts[list] + order] === symbol) {
            next[splitLasts[list]] = at;
            splitLasts[list] = at;
          } else {
            listOf[symbol] = lists;
            splitFirsts[lists] = at;
            splitLasts[lists++] = at;
          }
        }
        if (at === last) break;
      }
    }
    return lists;
  }

  /** Keeps the lists that span several texts, and counts each one's positions by text. */
  private keepShared(lists: number): void {
    const { owners, next, firsts, lasts, splitFirsts, splitLasts, starts, holders, counts } = this;
    let size = 0;
    let entries = 0;
    for (let list = 0; list < lists; list++) {
      const first = splitFirsts[list];
      const last = splitLasts[list];
      if (owners[first] === owners[last]) continue;
      firsts[size] = first;
      lasts[size] = last;
      starts[size++] = entries;
      for (let at = first, holder = -1; ; at = next[at]) {
        if (owners[at] === holder) {
          counts[entries - 1]++;
        } else {
          holder = holders[entries] = owners[at];
          counts[entries++] = 1;
        }
        if (at === last) break;
      }
    }
    starts[size] = entries;
    this.size = size;
  }
}
