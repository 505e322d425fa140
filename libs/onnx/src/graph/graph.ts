/** ONNX's number for each element type, and its size in bytes. */
export const dataTypes = {
  float32: { code: 1, bytes: 4 },
  uint8: { code: 2, bytes: 1 },
  int8: { code: 3, bytes: 1 },
  int32: { code: 6, bytes: 4 },
  int64: { code: 7, bytes: 8 },
  float16: { code: 10, bytes: 2 },
  bfloat16: { code: 16, bytes: 2 },
} as const;
export type DataType = keyof typeof dataTypes;

/** The name of a tensor that flows through a graph. */
export type Value = string & { readonly brand: 'Value' };

/** A number is a fixed size; a string names a size known only when the graph runs. */
export type Dims = (number | string)[];

/** A plain number is an integer attribute. */
export type Attribute = number | number[] | string | { float: number };

export interface Node {
  type: string;
  domain: string;
  inputs: string[];
  outputs: string[];
  attributes: Record<string, Attribute>;
}

export interface Port {
  name: string;
  type: DataType;
  dims?: Dims;
}

export interface Constant {
  type: DataType;
  dims: number[];
  /** The bytes themselves, or where they lie in a file beside the graph. */
  data: Uint8Array | { location: string; offset: number; length: number };
}

type Inputs = (Value | undefined)[];

/** An ONNX graph under construction. */
export class Graph {
  readonly nodes: Node[] = [];
  readonly inputs: Port[] = [];
  readonly outputs: Port[] = [];
  readonly constants = new Map<string, Constant>();

  input(name: string, type: DataType, dims: Dims): Value {
    this.inputs.push({ name, type, dims });
    return name as Value;
  }

  /** Renames the value instead of copying it, so that its node writes straight into the caller's buffer. */
  output(name: string, type: DataType, value: Value): void {
    for (const node of this.nodes) {
      node.inputs = node.inputs.map((input) => (input === value ? name : input));
      node.outputs = node.outputs.map((output) => (output === value ? name : output));
    }
    this.outputs.push({ name, type });
  }

  constant(name: string, constant: Constant): Value {
    this.constants.set(name, constant);
    return name as Value;
  }

  /** A scalar, or a vector when given a list. */
  literal(type: 'float32' | 'uint8' | 'int32' | 'int64', value: number | number[]): Value {
    const values = [value].flat();
    const array =
      type === 'int64'
        ? BigInt64Array.from(values, BigInt)
        : new { float32: Float32Array, uint8: Uint8Array, int32: Int32Array }[type](values);
    const dims = Array.isArray(value) ? [value.length] : [];
    return this.constant(`${type}[${dims.join()}]${values.join()}`, { type, dims, data: new Uint8Array(array.buffer) });
  }

  /** Adds a node with one output. A type written `com.microsoft.X` is one of ONNX Runtime's own operators. */
  op(type: string, inputs: Inputs, attributes: Record<string, Attribute> = {}): Value {
    return this.multi(1, type, inputs, attributes)[0];
  }

  multi(count: number, type: string, inputs: Inputs, attributes: Record<string, Attribute> = {}): Value[] {
    const dot = type.lastIndexOf('.');
    const name = type.slice(dot + 1);
    const outputs = Array.from({ length: count }, (_, i) => `${name}_${this.nodes.length}_${i}` as Value);
    const domain = type.slice(0, Math.max(dot, 0));
    this.nodes.push({ type: name, domain, inputs: inputs.map((input) => input ?? ''), outputs, attributes });
    return outputs;
  }

  /** In `dims`, 0 keeps a size and -1 stands for whatever is left. */
  reshape(x: Value, dims: number[]): Value {
    return this.op('Reshape', [x, this.literal('int64', dims)]);
  }

  cast(x: Value, from: DataType, to: DataType): Value {
    return from === to ? x : this.op('Cast', [x], { to: dataTypes[to].code });
  }

  /** Reduces the last axis, which stays with size 1 unless `keep` is false. */
  reduce(type: 'Max' | 'Sum', x: Value, keep = true): Value {
    return this.op(`Reduce${type}`, [x, this.literal('int64', [-1])], { keepdims: Number(keep) });
  }

  /** How many along the last axis are true, as int32 with that axis kept. */
  count(truths: Value): Value {
    return this.cast(this.reduce('Sum', this.op('Cast', [truths], { to: dataTypes.float32.code })), 'float32', 'int32');
  }

  /** Adds columns to a matrix. */
  pad(x: Value, columns: number, filler: number): Value {
    if (columns === 0) return x;
    return this.op('Pad', [x, this.literal('int64', [0, 0, 0, columns]), this.literal('float32', filler)]);
  }

  /** 0, 1 and so on, up to but without an int32 scalar. */
  range(end: Value): Value {
    return this.op('Range', [this.literal('int32', 0), end, this.literal('int32', 1)]);
  }

  slice(x: Value, axis: number, from: number, to: number): Value {
    return this.op('Slice', [x, ...[from, to, axis].map((n) => this.literal('int64', [n]))]);
  }
}
