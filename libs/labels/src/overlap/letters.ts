import { normalizeUnicode, presets } from '#text';

/** Lower case, without accents and other marks on Latin letters. */
export function withoutAccents(text: string): string {
  return normalizeUnicode(text, 'NFKD')
    .replace(/[\u0300-\u036Fʾʿ]/g, '')
    .toLowerCase();
}

/**
 * What every notation of a text has in common: its letters and quantities, without gaps, sign indices, accents, case,
 * spaces and punctuation. The Akkadian rules do no harm in another language, since both texts compared pass them.
 */
export function lettersOf(text: string): string {
  const signs = presets.akkadian.normalize(text).replace(/<gap>|(?<=\p{L})\d+/gu, '');
  return withoutAccents(signs).replace(/[^\p{L}\p{M}\d]+/gu, '');
}
