/** A short source may rightly become one word. */
const leastLength = 30;

/** Letters and digits. A Chinese character says about as much as three letters, and a syllable's sign as two. */
function lengthOf(text: string): number {
  const count = (pattern: RegExp) => text.length - text.replace(pattern, '').length;
  return count(/[\p{L}\p{N}]+/gu) + 2 * count(/\p{sc=Han}+/gu) + count(/[\p{sc=Hang}\p{sc=Ethi}]+/gu);
}

export function isShort(source: string, translation: string, leastShare: number): boolean {
  const length = lengthOf(source);
  return length >= leastLength && lengthOf(translation) < leastShare * length;
}
