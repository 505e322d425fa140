const printableAscii = String.fromCharCode(...Array.from({ length: 95 }, (_, i) => 32 + i));

/**
 * SentencePiece's compiled normalisation rules (mostly NFKC): the byte length of a trie, the trie as a Darts double
 * array over UTF-8, then the replacements, each ended by a zero byte.
 */
export function characterMap(compiled: Buffer): (text: string) => string {
  if (compiled.length === 0) return (text) => text;
  const trieEnd = 4 + compiled.readUInt32LE();
  const units = new Uint32Array(Uint8Array.from(compiled.subarray(4, trieEnd)).buffer);
  const offsetOf = (unit: number) => (unit >>> 10) << ((unit & 512) >>> 6);

  /** The replacement for the shortest prefix of `text` that has one. */
  function lookUp(text: string): string | undefined {
    let node = offsetOf(units[0]);
    for (const byte of Buffer.from(text)) {
      const unit = units[(node ^= byte)];
      if (byte === 0 || (unit & 0x800000ff) !== byte) return undefined;
      node ^= offsetOf(unit);
      if (unit & 256) {
        const start = trieEnd + (units[node] & 0x7fffffff);
        return compiled.toString('utf8', start, compiled.indexOf(0, start));
      }
    }
    return undefined;
  }

  const byCharacter = (text: string) => Array.from(text, (character) => lookUp(character) ?? character).join('');
  const keepsAscii = byCharacter(printableAscii) === printableAscii;
  let graphemes: Intl.Segmenter | undefined;

  // Models are fine-tuned with Transformers' fast tokenizer, so this follows it and not SentencePiece: a grapheme
  // under 6 bytes is replaced as a whole, even when only its start has a rule.
  return (text) => {
    if (keepsAscii && /^[ -~]*$/.test(text)) return text;
    let mapped = '';
    for (const { segment } of (graphemes ??= new Intl.Segmenter('en')).segment(text)) {
      mapped += (Buffer.byteLength(segment) < 6 ? lookUp(segment) : undefined) ?? byCharacter(segment);
    }
    return mapped;
  };
}
