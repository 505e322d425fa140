export { isLooping } from './loops.js';
export { type Preset, type PresetName, presetNames, presets } from './presets.js';
export { normalizeFile, type NormalizeOptions } from './normalize-file.js';
