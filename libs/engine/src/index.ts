export { type EngineOptions, openGenerator, resolveDevice } from './open.js';
