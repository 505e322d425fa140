import protobuf from 'protobufjs/minimal.js';
import { type Attribute, type Constant, dataTypes, type Graph, type Node, type Port } from './graph.js';

const irVersion = 12;
const opsets = { '': 24, 'com.microsoft': 1 };

/** A protobuf message as [field number, value] pairs. The numbers are those of onnx.proto. */
type Message = [number, number | string | Uint8Array | { float: number } | Message][];

/** The bytes of an .onnx file. */
export function encodeGraph(graph: Graph): Uint8Array {
  const body: Message = [
    ...repeated(1, graph.nodes.map(node)),
    [2, 'karum'],
    ...repeated(5, [...graph.constants].map(tensor)),
    ...repeated(11, graph.inputs.map(port)),
    ...repeated(12, graph.outputs.map(port)),
  ];
  return write(protobuf.Writer.create(), [[1, irVersion], [7, body], ...pairs(8, opsets)]).finish();
}

const repeated = (field: number, values: Message[number][1][]): Message => values.map((value) => [field, value]);

const pairs = (field: number, entries: Record<string, string | number>): Message =>
  Object.entries(entries).map((entry) => [field, entry.map((value, i) => [i + 1, value])]);

// oxfmt-ignore
function node({ type, domain, inputs, outputs, attributes }: Node): Message {
  return [
    ...repeated(1, inputs), ...repeated(2, outputs), [3, outputs[0]], [4, type],
    ...repeated(5, Object.entries(attributes).map(attribute)), [7, domain],
  ];
}

// oxfmt-ignore
function attribute([name, value]: [string, Attribute]): Message {
  if (typeof value === 'number') return [[1, name], [3, value], [20, 2]];
  if (typeof value === 'string') return [[1, name], [4, value], [20, 3]];
  if (Array.isArray(value)) return [[1, name], ...repeated(8, value), [20, 7]];
  return [[1, name], [2, value], [20, 1]];
}

function tensor([name, { type, dims, data }]: [string, Constant]): Message {
  const head: Message = [...repeated(1, dims), [2, dataTypes[type].code], [8, name]];
  if (data instanceof Uint8Array) return [...head, [9, data]];
  return [...head, ...pairs(13, { ...data, offset: String(data.offset), length: String(data.length) }), [14, 1]];
}

// oxfmt-ignore
function port({ name, type, dims }: Port): Message {
  const shape: Message = dims ? [[2, repeated(1, dims.map((dim) => [[typeof dim === 'number' ? 1 : 2, dim]]))]] : [];
  return [[1, name], [2, [[1, [[1, dataTypes[type].code], ...shape]]]]];
}

function write(writer: protobuf.Writer, message: Message): protobuf.Writer {
  for (const [field, value] of message) {
    const tag = (wireType: number) => writer.uint32((field << 3) | wireType);
    if (typeof value === 'number') tag(0).int64(value);
    else if (typeof value === 'string') tag(2).string(value);
    else if (value instanceof Uint8Array) tag(2).bytes(value);
    else if (Array.isArray(value)) write(tag(2).fork(), value).ldelim();
    else tag(5).float(value.float);
  }
  return writer;
}
