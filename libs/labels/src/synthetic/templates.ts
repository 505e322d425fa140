import { text } from 'node:stream/consumers';
import { z } from 'zod';
import { readBytes } from '#corpus';
import { InputError, messageOf, parseInput } from '#errors';
import builtIn from './old-assyrian.json' with { type: 'json' };

/** `$name2` is the slot `name2`, of the kind `name`. */
export const slotPattern = /\$([a-z]+)\d*/g;

const slotKind = z.string().regex(/^[a-z]+$/);
const side = z.string().trim().min(1);

const templatesSchema = z.strictObject({
  /** The least and the greatest value of each kind of number. */
  numbers: z
    .record(
      slotKind,
      z.tuple([z.int().min(0), z.int()]).refine(([least, most]) => least <= most, 'give the least value first'),
    )
    .default({}),
  /** The choices of each kind of word, as source and translation. */
  lists: z.record(slotKind, z.array(z.tuple([side, side])).min(1)).default({}),
  templates: z.array(z.strictObject({ kind: z.string().min(1), source: side, translation: side })).default([]),
});

export type Templates = z.output<typeof templatesSchema>;

function checkSlots({ numbers, lists, templates }: Templates, path: string): void {
  const kinds = ['name', ...Object.keys(numbers), ...Object.keys(lists)];
  const twice = kinds.find((kind, i) => kinds.indexOf(kind) < i);
  if (twice) throw new InputError(`${path}: $${twice} is already a kind of slot. Choose another name.`);
  for (const { source, translation } of templates) {
    for (const [slot, kind] of `${source} ${translation}`.matchAll(slotPattern)) {
      const what = `${path}: ${slot} in "${source}"`;
      if (!kinds.includes(kind)) throw new InputError(`${what} is no slot. Use one of: $${kinds.join(', $')}.`);
      if ([source, translation].every((text) => text.match(slotPattern)?.includes(slot))) continue;
      throw new InputError(`${what} is on one side only. Put it in both the source and the translation.`);
    }
  }
}

async function readFile(path: string): Promise<Templates> {
  const json = await text(readBytes(path));
  let value: unknown;
  try {
    value = JSON.parse(json);
  } catch (error) {
    throw new InputError(`${path} is not JSON (${messageOf(error)}).`);
  }
  return parseInput(templatesSchema, value, path);
}

/** The built-in templates, with a user's own added. A list of the same name grows; a range is replaced. */
export async function readTemplates(path?: string): Promise<Templates> {
  const all = templatesSchema.parse(builtIn);
  if (path === undefined) return all;
  const own = await readFile(path);
  const lists = new Map(Object.entries(all.lists));
  for (const [kind, choices] of Object.entries(own.lists)) lists.set(kind, [...(lists.get(kind) ?? []), ...choices]);
  const extended = {
    numbers: { ...all.numbers, ...own.numbers },
    lists: Object.fromEntries(lists),
    templates: [...all.templates, ...own.templates],
  };
  checkSlots(extended, path);
  return extended;
}
