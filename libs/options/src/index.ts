export * from './option.js';
export * from './tables.js';
