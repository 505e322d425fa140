export { findDevices, resolveDevice } from './devices/choose.js';
export { installCuda } from './devices/cuda.js';
export { deviceKinds } from './devices/device.js';
export { selfTest } from './devices/self-test.js';
export { IsolatedEngine } from './isolated/isolated.js';
export { openGenerator } from './open.js';
