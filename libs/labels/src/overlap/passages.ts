/** The shortest run of letters that counts as shared: about three words. */
const runLetters = 16;
const base = 0x01000193;
const leavingWeight = Array.from({ length: runLetters }).reduce<number>((weight) => Math.imul(weight, base), 1);

export interface Stretch {
  start: number;
  end: number;
}

interface SharedRun {
  inText: number;
  inPassages: number;
  length: number;
}

function coveredInPassage(runs: SharedRun[]): number {
  let [letters, end] = [0, 0];
  for (const { inPassages: start, length } of runs.toSorted((a, b) => a.inPassages - b.inPassages)) {
    letters += Math.max(start + length - Math.max(start, end), 0);
    end = Math.max(end, start + length);
  }
  return letters;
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
  /** The next position in the chain that comes after another letter. A stock phrase is passed over in one step. */
  private readonly nextUnlike: Int32Array;
  private readonly owners: Int32Array;
  private readonly shift: number;
  // For each passage, how much of a text its runs cover and where the last ends. All 0 between calls.
  private readonly covered: Int32Array;
  private readonly ends: Int32Array;

  constructor(passages: readonly string[]) {
    this.all = ` ${passages.join(' ')} `;
    this.lengths = passages.map(({ length }) => length);
    this.shift = Math.max(Math.clz32(this.all.length) - 2, 6);
    this.heads = new Int32Array(2 ** (32 - this.shift));
    this.next = new Int32Array(this.all.length);
    this.nextUnlike = new Int32Array(this.all.length);
    this.owners = new Int32Array(this.all.length);
    this.covered = new Int32Array(passages.length);
    this.ends = new Int32Array(passages.length);
    let offset = 1;
    for (const [owner, passage] of passages.entries()) {
      eachWindow(passage, (hash, start) => {
        const [at, slot] = [offset + start, this.slotOf(hash)];
        const head = this.heads[slot];
        this.next[at] = head;
        this.nextUnlike[at] = this.all[at - 1] === this.all[head - 1] ? this.nextUnlike[head] : head;
        this.owners[at] = owner;
        this.heads[slot] = at;
      });
      offset += passage.length + 1;
    }
  }

  private slotOf(hash: number): number {
    return Math.imul(hash, 0x9e3779b1) >>> this.shift;
  }

  private runsOf(text: string): SharedRun[] {
    const { all, heads, next, nextUnlike } = this;
    const runs: SharedRun[] = [];
    eachWindow(text, (hash, start) => {
      const before = start > 0 ? text.charCodeAt(start - 1) : -1;
      for (let at = heads[this.slotOf(hash)]; at !== 0;) {
        // A run is measured once, from its first letter.
        if (before === all.charCodeAt(at - 1)) {
          at = nextUnlike[at];
          continue;
        }
        let length = 0;
        while (start + length < text.length && text.charCodeAt(start + length) === all.charCodeAt(at + length))
          length++;
        if (length >= runLetters) runs.push({ inText: start, inPassages: at, length });
        at = next[at];
      }
    });
    return runs;
  }

  /** The stretch of a text that it shares with each passage for which the letters in common are enough. */
  sharedWith(text: string, isEnough: (letters: number, passageLetters: number) => boolean): Stretch[] {
    const { owners, lengths, covered, ends } = this;
    const runs = this.runsOf(text);
    for (const { inText, inPassages, length } of runs) {
      const owner = owners[inPassages];
      covered[owner] += Math.max(inText + length - Math.max(inText, ends[owner]), 0);
      ends[owner] = Math.max(ends[owner], inText + length);
    }
    const likely = new Map<number, SharedRun[]>();
    for (const run of runs) {
      const owner = owners[run.inPassages];
      if (isEnough(covered[owner], lengths[owner]) && !likely.get(owner)?.push(run)) likely.set(owner, [run]);
    }
    // The passage's side is measured too, so that a formula which the text repeats counts once.
    const stretches = [...likely]
      .filter(([owner, own]) => isEnough(coveredInPassage(own), lengths[owner]))
      .map(([owner, [first]]) => ({ start: first.inText, end: ends[owner] }));
    for (const { inPassages } of runs) covered[owners[inPassages]] = ends[owners[inPassages]] = 0;
    return stretches;
  }
}
