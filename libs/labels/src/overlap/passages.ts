/** The shortest run of letters that counts as shared: about three words. */
const runLetters = 16;
const base = 0x01000193;
const leavingWeight = Array.from({ length: runLetters }).reduce<number>((weight) => Math.imul(weight, base), 1);

/** What a text has in common with one indexed passage. */
export interface Shared {
  /** The length of that passage. */
  passageLetters: number;
  /** The letters in shared runs, on the side that has fewer: a formula that one side repeats counts once. */
  letters: number;
  /** Where in the text the first run starts and the last ends. */
  start: number;
  end: number;
}

interface SharedRun {
  inText: number;
  inPassages: number;
  length: number;
}

/** How many letters of one side the runs cover, and where they end. */
function cover(runs: SharedRun[], side: 'inText' | 'inPassages') {
  let [letters, end] = [0, 0];
  for (const { [side]: start, length } of runs.toSorted((a, b) => a[side] - b[side])) {
    letters += Math.max(start + length - Math.max(start, end), 0);
    end = Math.max(end, start + length);
  }
  return { letters, end };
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

  /** The passages that share at least `least` letters with a text. */
  sharedWith(text: string, least: number): Shared[] {
    const { all, heads, next, owners } = this;
    const found = new Map<number, SharedRun[]>();
    eachWindow(text, (hash, start) => {
      for (let at = heads[this.slotOf(hash)]; at !== 0; at = next[at]) {
        // A run is measured once, from its first letter.
        if (start > 0 && text.charCodeAt(start - 1) === all.charCodeAt(at - 1)) continue;
        let end = start;
        while (end < text.length && text.charCodeAt(end) === all.charCodeAt(at + end - start)) end++;
        if (end - start < runLetters) continue;
        const run = { inText: start, inPassages: at, length: end - start };
        if (!found.get(owners[at])?.push(run)) found.set(owners[at], [run]);
      }
    });
    const shared: Shared[] = [];
    for (const [owner, runs] of found) {
      if (runs.length === 1 && runs[0].length < least) continue;
      const inText = cover(runs, 'inText');
      const letters = Math.min(inText.letters, cover(runs, 'inPassages').letters);
      if (letters < least) continue;
      shared.push({ passageLetters: this.lengths[owner], letters, start: runs[0].inText, end: inText.end });
    }
    return shared;
  }
}
