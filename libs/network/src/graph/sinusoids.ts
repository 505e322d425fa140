import type { AbsolutePositions } from '#checkpoint';

/** Fixed positions as [count, dModel]: in each row the sines, and then the cosines. */
export function sinusoids({ count, first, periods }: AbsolutePositions, dModel: number): Float32Array {
  const half = dModel / 2;
  return new Float32Array(count * dModel).map((_, i) => {
    const angle = (first + Math.floor(i / dModel)) * 10_000 ** (-(i % half) / periods!);
    return i % dModel < half ? Math.sin(angle) : Math.cos(angle);
  });
}
