/**
 * Adds `left` (rows x rank) times `right` (rank x columns) to `sum`, in row-major order. It takes four rows and four
 * ranks at a time, which makes 16 multiplications of every 8 values loaded.
 */
export function addProduct(sum: Float32Array, left: Float32Array, right: Float32Array, rank: number): void {
  const rows = left.length / rank;
  const columns = right.length / rank;
  // Past an edge, a block repeats the last row or rank with a factor of 0.
  const factors = (row: number, k: number) =>
    [0, 1, 2, 3].map((j) => (row < rows && k + j < rank ? left[row * rank + k + j] : 0));
  const starts = (first: number, count: number) => [0, 1, 2, 3].map((j) => Math.min(first + j, count - 1) * columns);
  for (let row = 0; row < rows; row += 4) {
    const [s0, s1, s2, s3] = starts(row, rows);
    for (let k = 0; k < rank; k += 4) {
      const [r0, r1, r2, r3] = starts(k, rank);
      const [a0, a1, a2, a3] = factors(row, k);
      const [b0, b1, b2, b3] = factors(row + 1, k);
      const [c0, c1, c2, c3] = factors(row + 2, k);
      const [d0, d1, d2, d3] = factors(row + 3, k);
      for (let i = 0; i < columns; i++) {
        const x0 = right[r0 + i];
        const x1 = right[r1 + i];
        const x2 = right[r2 + i];
        const x3 = right[r3 + i];
        sum[s0 + i] += a0 * x0 + a1 * x1 + a2 * x2 + a3 * x3;
        sum[s1 + i] += b0 * x0 + b1 * x1 + b2 * x2 + b3 * x3;
        sum[s2 + i] += c0 * x0 + c1 * x1 + c2 * x2 + c3 * x3;
        sum[s3 + i] += d0 * x0 + d1 * x1 + d2 * x2 + d3 * x3;
      }
    }
  }
}
