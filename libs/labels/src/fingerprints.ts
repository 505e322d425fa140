/** 53 bits of a text: among ten million texts, the chance that any two share them is under 1%. */
function fingerprint(text: string): number {
  let [low, high] = [0x811c9dc5, 0x2545f491];
  for (let i = 0; i < text.length; i++) {
    const unit = text.charCodeAt(i);
    low = Math.imul(low ^ unit, 0x01000193);
    high = Math.imul(high ^ unit, 0x9e3779b1);
    high ^= high >>> 15;
  }
  return (high >>> 11) * 2 ** 32 + (low >>> 0);
}

/** Remembers a number for each text, without holding the texts. */
export class Fingerprints {
  // One Map holds at most 2^24 entries.
  private readonly maps = Array.from({ length: 64 }, () => new Map<number, number>());

  /** Gives the number that the text has, or gives it `value` if it is new. `replaces` may have it changed. */
  claim(text: string, value: number, replaces?: (held: number) => boolean): number | undefined {
    const key = fingerprint(text);
    const map = this.maps[key % this.maps.length];
    const held = map.get(key);
    if (held === undefined || replaces?.(held)) map.set(key, value);
    return held;
  }

  /** Whether the text is met for the first time. */
  isNew(text: string): boolean {
    return this.claim(text, 0) === undefined;
  }
}
