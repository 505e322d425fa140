const printableAscii = String.fromCharCode(...Array.from({ length: 95 }, (_, i) => 32 + i));
/** Intl.Segmenter takes time in proportion to its whole input for each grapheme, so it gets this much at once. */
const windowLength = 256;

/**
 * SentencePiece's compiled normalisation rules (mostly NFKC): the byte length of a trie, the trie as a Darts double
 * array over UTF-8, then the replacements, each ended by a zero byte.
 *
 * SentencePiece itself replaces the `longest` match at each place. Transformers' fast tokenizers go by `grapheme`: one
 * under 6 bytes is replaced as a whole, even when only its start has a rule.
 */
export function characterMap(compiled: Buffer, matching: 'longest' | 'grapheme'): (text: string) => string {
  if (compiled.length < 8) return (text) => text;
  const trieEnd = Math.min(4 + compiled.readUInt32LE(), compiled.length) & ~3;
  const units = new Uint32Array(Uint8Array.from(compiled.subarray(4, trieEnd)).buffer);
  const offsetOf = (unit: number) => (unit >>> 10) << ((unit & 512) >>> 6);

  /** The rule for the bytes from `start`, and where its match ends. */
  function match(bytes: Buffer, start: number) {
    let found: { text: string; end: number } | undefined;
    for (let at = start, node = offsetOf(units[0]); at < bytes.length && !(found && matching === 'grapheme'); at++) {
      const unit = units[(node ^= bytes[at])];
      if (bytes[at] === 0 || (unit & 0x800000ff) !== bytes[at]) break;
      node ^= offsetOf(unit);
      if (!(unit & 256)) continue;
      const first = trieEnd + (units[node] & 0x7fffffff);
      found = { text: compiled.toString('utf8', first, compiled.indexOf(0, first)), end: at + 1 };
    }
    return found;
  }

  function byLongest(text: string): string {
    const bytes = Buffer.from(text);
    let [mapped, kept] = ['', 0];
    for (let at = 0; at < bytes.length;) {
      const rule = match(bytes, at);
      if (rule) mapped += bytes.toString('utf8', kept, at) + rule.text;
      at = rule ? (kept = rule.end) : at + 1;
    }
    return mapped + bytes.toString('utf8', kept);
  }

  const lookUp = (text: string) => match(Buffer.from(text), 0)?.text;
  const byCharacter = (text: string) => Array.from(text, (character) => lookUp(character) ?? character).join('');
  let segmenter: Intl.Segmenter | undefined;

  function byGrapheme(text: string): string {
    const mapped: string[] = [];
    for (let at = 0; at < text.length;) {
      const end = at + windowLength + Number(text.codePointAt(at + windowLength - 1)! > 0xffff);
      const graphemes = Array.from(
        (segmenter ??= new Intl.Segmenter('en')).segment(text.slice(at, end)),
        (one) => one.segment,
      );
      // The last may go on past the window.
      if (end < text.length && graphemes.length > 1) graphemes.pop();
      mapped.push(
        graphemes.map((one) => (Buffer.byteLength(one) < 6 ? lookUp(one) : undefined) ?? byCharacter(one)).join(''),
      );
      for (const { length } of graphemes) at += length;
    }
    return mapped.join('');
  }

  const keepsAscii = byCharacter(printableAscii) === printableAscii;
  return (text) =>
    keepsAscii && !/[^ -~]/.test(text) ? text : matching === 'longest' ? byLongest(text) : byGrapheme(text);
}
