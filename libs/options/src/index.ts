export * from './option.js';
export * from './tables.js';
export * from './training.js';
