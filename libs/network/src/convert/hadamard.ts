/** Multiplies each run of `size` values by the orthogonal Walsh-Hadamard matrix, in place. */
export function rotate(values: Float32Array, size: number): Float32Array {
  for (let half = 1; half < size; half *= 2) {
    const scale = half === 1 ? size ** -0.5 : 1;
    for (let start = 0; start < values.length; start += 2 * half) {
      for (let i = start; i < start + half; i++) {
        const a = values[i];
        const b = values[i + half];
        values[i] = (a + b) * scale;
        values[i + half] = (a - b) * scale;
      }
    }
  }
  return values;
}

/** The same rotation as a matrix. */
export function hadamard(size: number): Float32Array {
  const identity = Float32Array.from({ length: size * size }, (_, i) => Number(i % (size + 1) === 0));
  return rotate(identity, size);
}
