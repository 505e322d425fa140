export { encodeGraph } from './graph/encode.js';
export { type Constant, type DataType, dataTypes, Graph, type Value } from './graph/graph.js';
export { call, make, openLibrary, type Pointer, runtimeFolders } from './runtime/c-api.js';
export { Block, host, memoryInfo, type Place, placeOf } from './runtime/memory.js';
export { exactInt8Settings } from './runtime/saturation.js';
export { column, Session, tensor, type Tensor } from './runtime/session.js';
