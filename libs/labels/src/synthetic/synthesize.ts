import type { Input } from '#corpus';
import { type PresetName, presets } from '#text';
import type { LabelledPair } from '../records.js';
import { formulas } from './formulas.js';
import { readNames } from './names.js';
import { readTemplates } from './templates.js';
import { variants } from './variants.js';

export interface SynthesisOptions {
  /** An onomasticon. */
  names: Input;
  /** A file of templates besides the built-in ones. */
  templates?: string;
  /** How many pairs to make from templates. */
  formulas: number;
  /** How many variants to make of each real pair. */
  variants: number;
  preset: PresetName;
  seed: number;
}

/** Reads the names and templates, and gives a function from real pairs to their variants and then the formulas. */
export async function openSynthesis(options: SynthesisOptions) {
  const materials = {
    names: await readNames(options.names),
    templates: await readTemplates(options.templates),
    preset: presets[options.preset],
    seed: options.seed,
  };
  return function* synthesize(real: Iterable<LabelledPair>): Generator<LabelledPair> {
    yield* variants(real, materials, options.variants);
    yield* formulas(materials, options.formulas);
  };
}
