export { isLooping } from './loops.js';
export { type Preset, type PresetName, presetNames, presets } from './presets.js';
