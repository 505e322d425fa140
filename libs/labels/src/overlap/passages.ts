/** The shortest run of letters that counts as shared: about three words. */
const runLetters = 16;
const base = 0x01000193;
const leavingWeight = Array.from({ length: runLetters }).reduce<number>((weight) => Math.imul(weight, base), 1);

/** What a text has in common with one indexed passage. */
export interface Shared {
  /** The length of that passage. */
  passageLetters: number;
  /** How many of the text's letters lie in shared runs, and where the first run starts and the last ends. */
  letters: number;
  start: number;
  end: number;
}

/** Calls back with the rolling hash of each window of `runLetters`. */
function eachWindow(text: string, visit: (hash: number, start: number) => void): void {
  let hash = 0;
  for (let i = 0; i < text.length; i++) {
    hash = (Math.imul(hash, base) + text.charCodeAt(i)) | 0;
    if (i >= runLetters) hash = (hash - Math.imul(text.charCodeAt(i - runLetters), leavingWeight)) | 0;
    if (i >= runLetters - 1) visit(hash, i + 1 - runLetters);
  }
}

/** Finds the runs of letters that a text shares with each of many passages, as Karp and Rabin's search does. */
export class Passages {
  /** The passages, with a space between, which no text has. */
  private readonly all: string;
  private readonly lengths: number[];
  // A hash table of positions in `all`, chained through `next`. Position 0 is a space and ends a chain.
  private readonly heads: Int32Array;
  private readonly next: Int32Array;
  private readonly owners: Int32Array;
  private readonly shift: number;

  constructor(passages: readonly string[]) {
    this.all = ` ${passages.join(' ')} `;
    this.lengths = passages.map(({ length }) => length);
    this.shift = Math.max(Math.clz32(this.all.length) - 2, 6);
    this.heads = new Int32Array(2 ** (32 - this.shift));
    this.next = new Int32Array(this.all.length);
    this.owners = new Int32Array(this.all.length);
    let offset = 1;
    for (const [owner, passage] of passages.entries()) {
      eachWindow(passage, (hash, start) => {
        const slot = this.slotOf(hash);
        this.next[offset + start] = this.heads[slot];
        this.owners[offset + start] = owner;
        this.heads[slot] = offset + start;
      });
      offset += passage.length + 1;
    }
  }

  private slotOf(hash: number): number {
    return Math.imul(hash, 0x9e3779b1) >>> this.shift;
  }

  sharedWith(text: string): Shared[] {
    const { all, heads, next, owners } = this;
    const found = new Map<number, Shared>();
    eachWindow(text, (hash, start) => {
      for (let at = heads[this.slotOf(hash)]; at !== 0; at = next[at]) {
        // A run is measured once, from its first letter.
        if (start > 0 && text.charCodeAt(start - 1) === all.charCodeAt(at - 1)) continue;
        let end = start;
        while (end < text.length && text.charCodeAt(end) === all.charCodeAt(at + end - start)) end++;
        if (end - start < runLetters) continue;
        const shared = found.get(owners[at]);
        if (!shared) {
          found.set(owners[at], { passageLetters: this.lengths[owners[at]], letters: end - start, start, end });
        } else if (end > shared.end) {
          shared.letters += end - Math.max(start, shared.end);
          shared.end = end;
        }
      }
    });
    return [...found.values()];
  }
}
