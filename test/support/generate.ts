import { recipeSchema } from '#schemas';
import { cpu } from '../../libs/engine/src/devices/cpu.js';
import { openOn } from '../../libs/engine/src/open.js';
import { Lane } from '../../libs/engine/src/run/lane.js';

/** Of many lengths, so that they are padded, shelved and admitted in several groups. */
export const sources = [
  'No.',
  ...Array.from({ length: 19 }, (_, i) => `Tablet ${i}: ${'send silver, '.repeat(i ** 2 / 12)}`),
];

/** Lanes that run on the test's own thread, where it can spy on them and give them devices of its own. */
export const lanesHere =
  (devices = [cpu]) =>
  () => ({ remote: new Lane(() => devices), isRunning: true, start() {}, close() {} });

export async function withGenerator(model, { devices = [cpu], precision = 'int8', lanes, ...options }, use) {
  const generator = await openOn(devices, model, { precision, ...options }, lanes);
  try {
    return await use(generator);
  } finally {
    await generator.close();
  }
}

export function generate(generator, texts, recipe, more = {}) {
  return generator.generate({ prefix: '', sources: texts, recipe: recipeSchema.parse(recipe), seed: 0, ...more });
}
