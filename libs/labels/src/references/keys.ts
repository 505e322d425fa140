import { normalizeUnicode } from '#text';

const romanVolume = /^(?=[ivx])(x{0,3})(ix|iv|v?i{0,3})([a-h]?)$/;
const romanUnits = ['', 'i', 'ii', 'iii', 'iv', 'v', 'vi', 'vii', 'viii', 'ix'];
const fillers = new Set(['no', 'nr', 'vol']);

// A comma parts two references only before a new series, since `BIN IV, 12` is one. A bracket without a number, such
// as `(envelope)`, qualifies the reference before it.
const separator = /[|;=\n]|\((?=[^()]*\d)|(?<=\d\p{L}?),\s*(?=\p{Lu}{2}|Kt)/u;

/** Numbers stay apart, so that `BIN 4 12` is not `BIN 41 2`; letters run together, so that `Kt n/k` is `ktnk`. */
function keyOf(reference: string): string {
  const bare = reference.toLowerCase().replace(/^\s*cuneiform\s+(?:tablet|envelope)\b/, '');
  const tokens = (bare.match(/\p{L}+|\d+|\+/gu) ?? []).filter((token) => !fillers.has(token));
  // Kültepe's seasons are lettered, and `Kt v/k` is no fifth volume.
  const firstNumber = tokens[0] === 'kt' ? 0 : tokens.findIndex((token) => /\d/.test(token));
  const spelt = tokens.map((token, i) => {
    const [roman, tens, units, part] = (i > 0 && i < firstNumber && romanVolume.exec(token)) || [];
    if (roman) return ` ${tens.length * 10 + romanUnits.indexOf(units)} ${part}`;
    return /\d/.test(token) ? ` ${token.replace(/^0+(?=\d)/, '')} ` : token;
  });
  return spelt.join('');
}

/** A key for each reference in a text such as `Kt 94/k 807 (AKT 6a 201)`, the same however it is spelt. */
export function referenceKeys(text: string): string[] {
  const keys = normalizeUnicode(text, 'NFKC').split(separator).map(keyOf);
  return [...new Set(keys.filter(Boolean))];
}
