const tile = 32;

/**
 * Rounds a matrix of [outputs, inputs], given a few rows at a time, to int8 as [inputs, outputs], and fills `scales`
 * with each output's step. An output with a weight that is not finite gets a scale that is not.
 */
export function quantise(pieces: Iterable<Float32Array>, inputs: number, scales: Float32Array): Int8Array {
  const outputs = scales.length;
  const matrix = new Int8Array(inputs * outputs);
  const rounded = new Int8Array(tile * inputs);
  let output = 0;
  for (const piece of pieces) {
    // A tile of rows is turned at once, so that the writes fall side by side.
    for (let from = 0; from < piece.length; from += tile * inputs) {
      const rows = Math.min(tile, (piece.length - from) / inputs);
      for (let row = 0; row < rows; row++) {
        const start = from + row * inputs;
        scales[output + row] = roundRow(piece.subarray(start, start + inputs), rounded.subarray(row * inputs));
      }
      for (let input = 0; input < inputs; input++) {
        const to = input * outputs + output;
        for (let row = 0; row < rows; row++) matrix[to + row] = rounded[row * inputs + input];
      }
      output += rows;
    }
  }
  return matrix;
}

function roundRow(row: Float32Array, rounded: Int8Array): number {
  let largest = 0;
  for (let i = 0; i < row.length; i++) largest = Math.max(largest, Math.abs(row[i]));
  // An x64 processor without VNNI adds the products of two neighbours in 16 bits, where a larger pair would saturate.
  for (let i = 1; i < row.length; i += 2) largest = Math.max(largest, Math.abs(row[i - 1] + row[i]));
  const inverse = largest > 0 ? 127 / largest : 0;
  // Truncating a positive number rounds it down, and is much quicker than Math.round.
  for (let i = 0; i < row.length; i++) rounded[i] = ((row[i] * inverse + 128.5) | 0) - 128;
  return largest / 127;
}
