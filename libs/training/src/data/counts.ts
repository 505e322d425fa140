import type { DataCounts } from '#schemas';

const phrases = {
  heldOut: 'held out',
  tooLong: 'left out as too long',
  unwritable: 'left out since the model cannot write a character of the target',
  empty: 'left out as empty',
  partlyUnreadable: 'used though the model cannot read a character of the source',
} as const;

/** What became of a file's rows, in words. */
export function describeCounts(counts: Omit<DataCounts, 'name'>): string {
  const others = Object.entries(phrases).flatMap(([key, phrase]) => {
    const count = counts[key as keyof typeof phrases];
    return count > 0 ? `${count} ${phrase}` : [];
  });
  return [`${counts.used} used`, ...others].join(', ');
}
