import { guardNotice, type Written } from '#corpus';

/** Says how an output differs from the text that went into it. */
export function reportWritten({ guardedCells }: Written): void {
  const notice = guardNotice(guardedCells);
  if (notice) console.error(notice);
}
