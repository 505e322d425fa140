export { isSameValue, numbersIn } from './flags/figures.js';
export { isLooping } from './loops.js';
export { faithfulnessFlags, type Preset, type PresetName, presetNames, presets } from './presets.js';
export { trimBlanks } from './prose/lines.js';
export { type ModelInput } from './prose/prepare.js';
export { keepsStandIns, restore, splitAtStandIns, type StandIn } from './prose/stand-ins.js';
export { normalizeUnicode } from './unicode.js';
