export { cacheFolder, isS3, openObject, openStore } from './locations.js';
export type { Body, ObjectInfo, Store } from './store.js';
export { makeFolder, makeWhole, withDraft, writeWhole } from './write-whole.js';
