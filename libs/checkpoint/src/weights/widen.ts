/** Writes 16-bit floats as the bits of the equal 32-bit floats. */
export type Widen = (narrow: Uint16Array, wide: Uint32Array) => void;

export const widenBfloat16: Widen = (narrow, wide) => {
  for (let i = 0; i < narrow.length; i++) wide[i] = narrow[i] << 16;
};

let float16Bits: Uint32Array | undefined;

export const widenFloat16: Widen = (narrow, wide) => {
  const table = (float16Bits ??= float16Table());
  for (let i = 0; i < narrow.length; i++) wide[i] = table[narrow[i]];
};

function float16Table(): Uint32Array {
  const values = new Float32Array(1 << 16);
  for (let bits = 0; bits < 1 << 15; bits++) {
    const exponent = bits >> 10;
    const fraction = bits & 1023;
    if (exponent === 31) values[bits] = fraction === 0 ? Infinity : NaN;
    else values[bits] = exponent === 0 ? fraction * 2 ** -24 : (1024 + fraction) * 2 ** (exponent - 25);
    values[bits | (1 << 15)] = -values[bits];
  }
  return new Uint32Array(values.buffer);
}
