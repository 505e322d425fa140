// Masks are slices of one bank of random values, at offsets that change with every step: far quicker than fresh ones.
import { seededValues } from '#checkpoint';
import { type Graph, tensor, type Tensor, type Value } from '#onnx';
import { randomFor } from '#search';

/** A prime, so that no two rows of a tensor start at the same place in the bank. */
const offsetRange = 1_048_573;

export class Dropout {
  private sites = 0;
  private bank: Float32Array = new Float32Array();
  private period?: Float32Array;
  private graphInputs?: { bank: Value; offsets: Value };

  constructor(
    private readonly graph: Graph,
    private readonly rate: number,
  ) {}

  /**
   * Adds a place where values are dropped. It gives that place's mask in the shape of `like`: 0 for the values that are
   * dropped, and more than 1 for the others. The backward pass cuts the mask again, so that it need not be kept.
   */
  site(): ((like: Value) => Value) | undefined {
    if (this.rate === 0) return undefined;
    const { graph } = this;
    const { bank, offsets } = (this.graphInputs ??= {
      bank: graph.input('dropoutBank', 'float32', ['bank']),
      offsets: graph.input('dropoutOffsets', 'int64', ['sites']),
    });
    const start = graph.slice(offsets, 0, this.sites, ++this.sites);
    return (like) => {
      const shape = graph.op('Shape', [like]);
      const end = graph.op('Add', [start, graph.op('ReduceProd', [shape])]);
      return graph.op('Reshape', [graph.op('Slice', [bank, start, end]), shape]);
    };
  }

  /** The inputs for one run, whose largest masked tensor has `largest` values. The same `key` gives the same masks. */
  inputs(key: unknown, largest: number): Record<string, Tensor> {
    if (!this.graphInputs) return {};
    if (this.bank.length < offsetRange + largest) {
      // The bank repeats itself, so the masks do not depend on when it grew.
      const bank = new Float32Array(offsetRange * Math.ceil(1 + (2 * largest) / offsetRange));
      for (let at = 0; at < bank.length; at += offsetRange) bank.set((this.period ??= this.draw()), at);
      this.bank = bank;
    }
    const random = randomFor(key);
    const offsets = BigInt64Array.from({ length: this.sites }, (_, site) =>
      BigInt(Math.floor(random(0, site) * offsetRange)),
    );
    return { dropoutBank: tensor(this.bank), dropoutOffsets: tensor(offsets) };
  }

  private draw(): Float32Array {
    const uniform = seededValues('dropout', offsetRange, 1 / Math.sqrt(3));
    return uniform.map((value) => (value < 2 * this.rate - 1 ? 0 : 1 / (1 - this.rate)));
  }
}
