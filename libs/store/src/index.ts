export { cacheFolder, isS3, openObject, openStore } from './locations.js';
export { type Body, type ObjectInfo, type Store, StoreError } from './store.js';
export { makeFolder, makeWhole, writeWhole } from './write-whole.js';
