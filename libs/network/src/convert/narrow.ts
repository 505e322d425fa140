/** Rounds float32 values to the nearest 16-bit floats, ties to even, and gives their bits. */
export function narrow(values: Float32Array, type: 'float16' | 'bfloat16'): Uint16Array {
  const bits = new Uint32Array(values.buffer, values.byteOffset, values.length);
  const narrowed = new Uint16Array(bits.length);
  if (type === 'bfloat16') for (let i = 0; i < bits.length; i++) narrowed[i] = dropBits(bits[i], 16);
  else
    for (let i = 0; i < bits.length; i++) narrowed[i] = ((bits[i] >>> 16) & 0x8000) | float16Of(bits[i] & 0x7fffffff);
  return narrowed;
}

function dropBits(bits: number, count: number): number {
  return (bits + (1 << (count - 1)) - 1 + ((bits >>> count) & 1)) >>> count;
}

function float16Of(magnitude: number): number {
  const exponent = magnitude >>> 23;
  if (magnitude > 0x7f800000) return 0x7e00;
  if (exponent > 112) return Math.min(dropBits(magnitude - (112 << 23), 13), 0x7c00);
  // Too small for an exponent: the leading 1 joins the fraction.
  return exponent < 102 ? 0 : dropBits((magnitude & 0x7fffff) | 0x800000, 126 - exponent);
}
