// A window's catalogue is all that a search or a sort reads of it: a fraction of its bytes, in a few flat lists.
import { type Flag, flagNames, type Verdict } from '#schemas';
import type { Catalogue, AssembledRow } from './schemas.js';

/** Text as it is searched: `sa4` finds `Šà₄`, and `rei` or `re'i` finds `rēʾī`, since few keyboards have those letters. */
export const fold = (text: string): string =>
  text
    .normalize('NFKD')
    .replace(/[\u0300-\u036f'‘’ʻʼʾʿ]/g, '')
    .replaceAll('\u2044', '/')
    .replace(/\s{2,}|[^\S ]/g, ' ')
    .toLowerCase()
    .replaceAll('ς', 'σ');

export const bitOf = (flag: Flag): number => 1 << flagNames.indexOf(flag);

const verdictsOf = (verdicts: Verdict[]) => ({
  confidences: verdicts.map(({ confidence }) => confidence),
  flags: verdicts.map(({ flags }) => flags.reduce((bits, flag) => bits | bitOf(flag), 0)),
});

/** No folded query has a line break or a tab, so none matches across two fields. */
function textOf({ id, segments }: AssembledRow): string {
  const side = (name: 'source' | 'translation') => segments.map((segment) => fold(segment[name])).join('\t');
  return [fold(id), side('source'), side('translation')].join('\n');
}

export function catalogueOf(rows: AssembledRow[]): Catalogue {
  return {
    texts: rows.map(textOf),
    ...verdictsOf(rows),
    segments: {
      counts: rows.map(({ segments }) => segments.length),
      ...verdictsOf(rows.flatMap(({ segments }) => segments)),
    },
  };
}
