import type { Preset } from '#text';
import { Fingerprints } from '../fingerprints.js';
import { type LabelledPair, pairOf } from '../records.js';
import { SeededRandom } from './random.js';
import type { Name } from '#text';
import { slotPattern, type Templates } from './templates.js';

const gapProbability = 0.2;
/** So many repeats in a row mean that the templates and names have nothing new to give. */
const patience = 1000;

export interface Materials {
  names: Name[];
  templates: Templates;
  preset: Preset;
  seed: number;
}

function fillSlot(kind: string, { names, templates }: Materials, random: SeededRandom): [string, string] {
  if (random.next() < gapProbability) return ['<gap>', '<gap>'];
  if (kind === 'name') {
    const { name, spellings } = random.pick(names);
    return [random.pick(spellings), name];
  }
  if (Object.hasOwn(templates.lists, kind)) return random.pick(templates.lists[kind]);
  const number = String(random.between(...templates.numbers[kind]));
  return [number, number];
}

/** Up to `count` different pairs from the templates. Each kind of formula is as likely as any other. */
export function* formulas(materials: Materials, count: number): Generator<LabelledPair> {
  const { preset, seed } = materials;
  const { templates } = materials.templates;
  const kinds = [...new Set(templates.map(({ kind }) => kind))].map((kind) => templates.filter((t) => t.kind === kind));
  const random = new SeededRandom(['formulas', seed]);
  const seen = new Fingerprints();
  for (let made = 0, repeats = 0; made < count && repeats < patience; repeats++) {
    const template = random.pick(random.pick(kinds));
    const slots = new Map<string, [string, string]>();
    for (const [slot, kind] of template.source.matchAll(slotPattern)) {
      if (!slots.has(slot)) slots.set(slot, fillSlot(kind, materials, random));
    }
    const fill = (text: string, side: number) => text.replace(slotPattern, (slot) => slots.get(slot)![side]);
    const source = preset.normalize(fill(template.source, 0));
    if (!seen.isNew(source)) continue;
    yield pairOf('synthetic', `${template.kind}:${made++}`, source, preset.tidy(fill(template.translation, 1)));
    repeats = 0;
  }
}
