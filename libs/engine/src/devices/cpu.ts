import { cpus, totalmem } from 'node:os';
import type { Device } from './device.js';

export const cpu: Device = {
  kind: 'cpu',
  name: cpus()[0]?.model.trim() ?? 'CPU',
  precisions: ['int8', 'float32'],
  memoryBytes: () => Math.min(totalmem(), process.constrainedMemory() || Infinity),
};
