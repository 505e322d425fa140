import { parseArgs } from 'node:util';
import { parseInput } from '#errors';
import { flagOf, serveOptions } from '#options';
import { type ServeOptions, serveOptionsSchema } from '#schemas';

/** The flags of `karum serve`, for a service that its own `main.ts` starts. */
export function serveFlags(): ServeOptions {
  const fields = Object.entries(serveOptions);
  const { values } = parseArgs({
    options: Object.fromEntries(fields.map(([field]) => [flagOf(field), { type: 'string' }])),
  });
  const given = fields.map(([field, { type }]) => {
    const text = values[flagOf(field)];
    return [field, text && type === 'integer' ? Number(text) : text];
  });
  return parseInput(serveOptionsSchema, Object.fromEntries(given), 'options');
}
