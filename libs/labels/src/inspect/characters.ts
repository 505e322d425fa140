export interface CharacterCount {
  character: string;
  count: number;
  /** The first row that has it. */
  id: string;
}

export interface UnusualCharacter extends CharacterCount {
  why: 'invisible' | 'damaged' | 'other script' | 'rare';
}

const rareShare = 1 / 50_000;
const invisible = /(?![\t\n\r ])[\p{Cc}\p{Cf}\p{Z}]/u;
const damaged = /[\uFFFD\p{Co}\p{Cn}\p{Cs}]/u;
const notLatin = /(?![\p{Script=Latin}\p{Script=Common}])\p{L}/u;

/** Counts the characters of many texts. */
export class Characters {
  private readonly counts = new Float64Array(0x110000);
  private readonly firstRows = new Map<number, string>();

  add(text: string, id: string): void {
    for (let i = 0; i < text.length; i++) {
      const point = text.codePointAt(i)!;
      if (point > 0xffff) i++;
      if (this.counts[point]++ === 0) this.firstRows.set(point, id);
    }
  }

  /** The most frequent first. */
  all(): CharacterCount[] {
    return [...this.firstRows]
      .map(([point, id]) => ({ character: String.fromCodePoint(point), count: this.counts[point], id }))
      .sort((a, b) => b.count - a.count);
  }

  /** Those that are most likely faults come first. */
  unusual(): UnusualCharacter[] {
    const all = this.all();
    const sum = (pattern: RegExp) =>
      all.reduce((total, { character, count }) => total + (pattern.test(character) ? count : 0), 0);
    const isLatinText = sum(/\p{Script=Latin}/u) > 10 * sum(notLatin);
    const rare = sum(/[^]/u) * rareShare;
    const tests: [UnusualCharacter['why'], (found: CharacterCount) => boolean][] = [
      ['damaged', ({ character }) => damaged.test(character)],
      ['invisible', ({ character }) => invisible.test(character)],
      ['other script', ({ character }) => isLatinText && notLatin.test(character)],
      // In a script of thousands of signs, most are rare.
      ['rare', ({ character, count }) => count < rare && character > '~' && !notLatin.test(character)],
    ];
    const firstFit = (found: CharacterCount) => tests.find(([, fits]) => fits(found))?.[0];
    return tests.flatMap(([why]) => all.filter((found) => firstFit(found) === why).map((found) => ({ ...found, why })));
  }
}
