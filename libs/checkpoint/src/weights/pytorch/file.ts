import { z } from 'zod';
import { InputError, messageOf } from '#errors';
import { elementsOf } from '../shapes.js';
import { elementTypes, type Rows, StoredFile, type StoredTensor } from '../stored-file.js';
import { type PickleNames, unpickle } from './pickle.js';
import { type Extent, zipEntries } from './zip.js';

const maxPickleBytes = 1 << 24;

// oxfmt-ignore
const storageTypes: [string, string, number][] = [
  ['Float', 'F32', 4], ['Half', 'F16', 2], ['BFloat16', 'BF16', 2], ['Double', 'F64', 8], ['Long', 'I64', 8],
  ['Int', 'I32', 4], ['Short', 'I16', 2], ['Char', 'I8', 1], ['Byte', 'U8', 1], ['Bool', 'BOOL', 1],
];

const count = z.int().min(0);
const typeSchema = z.object({ dtype: z.string(), bytes: count });
const storageSchema = z.tuple([z.literal('storage'), typeSchema, z.string(), z.string(), count], z.null());
const dims = z.array(count).max(8);
const tensorSchema = z.tuple([storageSchema, count, dims, dims], z.unknown());

/** A tensor as the pickle describes it: a view of a storage, which others may share. */
class TensorView {
  constructor(readonly fields: z.output<typeof tensorSchema>) {}
}

const rebuildTensor = (args: unknown) => new TensorView(tensorSchema.parse(args));
const knownNames = new Map<string, unknown>([
  ['collections.OrderedDict', ([pairs]: [[unknown, unknown][]?]) => new Map(pairs)],
  ['torch._utils._rebuild_tensor', rebuildTensor],
  ['torch._utils._rebuild_tensor_v2', rebuildTensor],
  ['torch._utils._rebuild_parameter', ([tensor]: unknown[]) => tensor],
  ...storageTypes.map(([name, dtype, bytes]) => [`torch.${name}Storage`, { dtype, bytes }] as const),
]);

/** A state dictionary as `torch.save` writes it: a zip, or before PyTorch 1.6 some pickles and then the storages. */
export const openPytorchFile = (path: string): StoredFile => new StoredFile(path, index);

function index(file: StoredFile): Map<string, StoredTensor> {
  const elementBytes = new Map<string, number>();
  const names: PickleNames = {
    lookUp(name) {
      if (knownNames.has(name)) return knownNames.get(name);
      throw new InputError(
        `${file.path} names ${JSON.stringify(name.slice(0, 100))}, which does not describe a tensor, so it is not read. ` +
          `Use the weights as save_pretrained writes them.`,
      );
    },
    persistent(id) {
      const [, { bytes }, key] = storageSchema.parse(id);
      elementBytes.set(key, bytes);
      return id;
    },
  };
  try {
    const isZip = file.bytes(0, 2).toString() === 'PK';
    const { state, storages } = isZip ? readZipped(file, names) : readOlder(file, names, elementBytes);
    if (!(state instanceof Map)) throw new Error('it holds no dictionary');
    // Tied tensors are views alike, and become one object.
    const distinct = new Map<string, StoredTensor>();
    const tensors = new Map<string, StoredTensor>();
    for (const [name, view] of state) {
      if (typeof name !== 'string' || !(view instanceof TensorView)) continue;
      const key = JSON.stringify(view.fields.slice(0, 4));
      if (!distinct.has(key)) distinct.set(key, tensorOf(file, name, view, storages));
      tensors.set(name, distinct.get(key)!);
    }
    return tensors;
  } catch (error) {
    if (error instanceof InputError) throw error;
    throw file.damaged(`is not a PyTorch checkpoint${error?.constructor === Error ? `: ${messageOf(error)}` : ''}`);
  }
}

function readZipped(file: StoredFile, names: PickleNames) {
  // Entries lie in one folder, whose name is whatever the file was first called.
  const entries = new Map([...zipEntries(file)].map(([name, extent]) => [name.slice(name.indexOf('/') + 1), extent]));
  const read = (name: string) => {
    const { position = 0, length = 0 } = entries.get(name) ?? {};
    return file.bytes(position, Math.min(length, maxPickleBytes));
  };
  if (read('byteorder').toString() === 'big') throw new Error('it is big-endian');
  const storages = new Map([...entries].map(([name, extent]) => [name.replace(/^data\//, ''), extent]));
  return { state: unpickle(read('data.pkl'), 0, names).value, storages };
}

function readOlder(file: StoredFile, names: PickleNames, elementBytes: Map<string, number>) {
  const head = file.bytes(0, Math.min(file.size, maxPickleBytes));
  let position = 0;
  // A magic number, a version and a description of the machine come first.
  const [, , , state, keys] = Array.from({ length: 5 }, () => {
    const { value, end } = unpickle(head, position, names);
    position = end;
    return value;
  });
  const storages = new Map<string, Extent>();
  for (const key of z.array(z.string()).parse(keys)) {
    const length = Number(file.bytes(position, 8).readBigInt64LE()) * (elementBytes.get(key) ?? 0);
    storages.set(key, { position: position + 8, length });
    position += 8 + length;
  }
  return { state, storages };
}

function tensorOf(file: StoredFile, name: string, view: TensorView, storages: Map<string, Extent>): StoredTensor {
  const [[, { dtype, bytes }, key], offset, shape, strides] = view.fields;
  const type = elementTypes.get(dtype);
  // Checkpoints carry integer buffers that no layer reads.
  if (!type) return { shape, read: () => fail(file.unsupported(name, dtype)) };
  const span = elementsOf(shape) && shape.reduce((sum, length, i) => sum + (length - 1) * strides[i], 1);
  const storage = storages.get(key);
  if (!storage || !((offset + span) * bytes <= storage.length)) throw file.damaged(`lacks values of ${name}`);
  const position = storage.position + offset * bytes;
  const isRowMajor = shape.every((length, i) => length <= 1 || strides[i] === elementsOf(shape.slice(i + 1)));
  if (isRowMajor) return file.tensor(position, shape, type);
  const spanned = file.tensor(position, [span], type);
  const width = elementsOf(shape.slice(1));
  const read = ([from, to]: Rows = [0, shape[0]]) => {
    const values = spanned.read();
    return new Float32Array((to - from) * width).map((_, i) => {
      let at = 0;
      for (let axis = shape.length - 1, rest = from * width + i; axis >= 0; rest = Math.floor(rest / shape[axis--]))
        at += (rest % shape[axis]) * strides[axis];
      return values[at];
    });
  };
  return { shape, read };
}

function fail(error: Error): never {
  throw error;
}
