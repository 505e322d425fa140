export { encodeGraph } from './graph/encode.js';
export {
  type Attribute,
  type Constant,
  type Node,
  type DataType,
  dataTypes,
  Graph,
  type Value,
} from './graph/graph.js';
export { openLibrary, type Pointer, runtimeFolders } from './runtime/c-api.js';
export { Block, host, memoryInfo, type Allocator } from './runtime/memory.js';
export { column, type Provider, Session, tensor, type Tensor } from './runtime/session.js';
