// A window's catalogue is all that a search or a sort reads of it: a fraction of its bytes, in three flat lists.
import { type Flag, flagNames } from '#schemas';
import type { Catalogue, AssembledRow } from './schemas.js';

/** Text as it is searched: `sa4` finds `Šà₄`, since few keyboards have those letters. */
export const fold = (text: string): string =>
  text
    .normalize('NFKD')
    .replace(/[\u0300-\u036f]/g, '')
    .replaceAll('\u2044', '/')
    .replace(/\s{2,}|[^\S ]/g, ' ')
    .toLowerCase();

export const bitOf = (flag: Flag): number => 1 << flagNames.indexOf(flag);

export function catalogueOf(rows: AssembledRow[]): Catalogue {
  return {
    // No folded query has a line break, so none matches across two fields.
    texts: rows.map(({ id, source, translation }) => [id, source, translation].map(fold).join('\n')),
    confidences: rows.map(({ confidence }) => confidence),
    flags: rows.map(({ flags }) => flags.reduce((bits, flag) => bits | bitOf(flag), 0)),
  };
}
