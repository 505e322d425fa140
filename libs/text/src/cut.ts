/** A place where a text may be cut, and how much a cut there is worth: positive where a sentence is likely to end. */
export interface Boundary {
  at: number;
  gain: number;
}

/** The gain of a cut that is made only when a segment cannot fit otherwise. */
export const lastResort = -1000;

/** Offsets inside an unbroken piece that bring its parts within `maxBytes`, after a hyphen where there is one. */
function* chop(piece: string, maxBytes: number): Generator<number> {
  const encoder = new TextEncoder();
  const room = new Uint8Array(maxBytes);
  for (let start = 0; ; yield start) {
    const window = piece.slice(start, start + maxBytes + 2);
    const { read } = encoder.encodeInto(window, room);
    if (start + read === piece.length) return;
    let end = window.slice(0, read).lastIndexOf('-') + 1 || read;
    // An accent stays with its letter.
    if (/^\p{M}/u.test(window.slice(end))) end = Math.max(0, window.slice(0, end).search(/\P{M}\p{M}*$/u));
    start += end || read || String.fromCodePoint(window.codePointAt(0) ?? 0).length;
    if (start === piece.length) return;
  }
}

/** The boundaries, with more wherever two of them are over `maxBytes` apart. */
export function chopped(text: string, boundaries: Boundary[], maxBytes: number): Boundary[] {
  return [{ at: 0, gain: 0 }, ...boundaries].flatMap((boundary, i) => {
    const piece = text.slice(boundary.at, boundaries[i]?.at);
    const offsets = piece.length * 3 > maxBytes ? [...chop(piece, maxBytes)] : [];
    return [...(i > 0 ? [boundary] : []), ...offsets.map((offset) => ({ at: boundary.at + offset, gain: lastResort }))];
  });
}

/** The start, every boundary and the end, each with its offset in bytes. */
function measure(text: string, boundaries: Boundary[]): (Boundary & { bytes: number })[] {
  const places = [{ at: 0, gain: 0, bytes: 0 }];
  for (const { at, gain } of [...boundaries, { at: text.length, gain: 0 }]) {
    const last = places[places.length - 1];
    places.push({ at, gain, bytes: last.bytes + Buffer.byteLength(text.slice(last.at, at)) });
  }
  return places;
}

/**
 * Cuts a text that is over `maxBytes` at the boundaries whose gains, less the costs of the segments' lengths, sum
 * highest. Dynamic programming: O(boundaries x boundaries in a segment).
 */
export function splitter(
  boundariesOf: (text: string, maxBytes: number) => Boundary[],
  lengthCost: (bytes: number, maxBytes: number) => number,
) {
  return (text: string, maxBytes: number): string[] => {
    if (Buffer.byteLength(text) <= maxBytes) return [text];
    const places = measure(text, boundariesOf(text, maxBytes));
    const best = new Float64Array(places.length).fill(-Infinity, 1);
    const previous = new Uint32Array(places.length);
    for (let end = 1; end < places.length; end++) {
      for (let start = end - 1; start >= 0; start--) {
        const bytes = places[end].bytes - places[start].bytes;
        if (bytes > maxBytes && start < end - 1) break;
        const total = best[start] + places[end].gain - lengthCost(bytes, maxBytes);
        if (total > best[end]) [best[end], previous[end]] = [total, start];
      }
    }
    const segments: string[] = [];
    for (let end = places.length - 1; end > 0; end = previous[end]) {
      segments.push(text.slice(places[previous[end]].at, places[end].at));
    }
    return segments.reverse();
  };
}
