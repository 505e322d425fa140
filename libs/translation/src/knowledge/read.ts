// What people know, as they hand it over: a memory of pairs, and a glossary.
import { collect, type Input, openPairs, type Pair, pathAndName, readOnomasticon } from '#corpus';
import { InputError } from '#errors';
import { type Name, wholeNames } from '#text';

export type KnownPair = Pick<Pair, 'source' | 'translation'>;
/** A file of pairs, or the pairs themselves. */
export type PairsInput = Input | readonly KnownPair[];

export const isPairs = (input: PairsInput): input is readonly KnownPair[] => Array.isArray(input);

/** The pairs that have both sides. */
export async function pairsIn(file: PairsInput): Promise<KnownPair[]> {
  if (isPairs(file)) return [...file];
  const pairs = (await collect(await openPairs(file))).filter((pair) => pair.source.trim() && pair.translation.trim());
  if (pairs.length === 0)
    throw new InputError(`${pathAndName(file).name} has no row with both a source and a translation.`);
  return pairs;
}

/** A file of spellings is an onomasticon if most of what they stand for starts with a capital. Any other file has terms. */
export async function readGlossary(file: Input): Promise<{ names: Name[]; terms: KnownPair[] }> {
  try {
    return await glossaryIn(file);
  } catch (error) {
    // The readers advise flags such as --text-column, which are for the input and not for a glossary.
    if (!(error instanceof InputError && / --[a-z]/.test(error.message))) throw error;
    throw new InputError(
      `The glossary ${pathAndName(file).name} needs a header that names the columns source and translation.`,
    );
  }
}

async function glossaryIn(file: Input) {
  const entries = (await readOnomasticon(file)) ?? [];
  if (2 * entries.filter(({ name }) => /^\s*\p{Lu}/u.test(name)).length <= entries.length)
    return { names: [], terms: await pairsIn(file) };
  const names = wholeNames(entries);
  if (names.length === 0)
    throw new InputError(`${pathAndName(file).name} has no whole name with a spelling. Add some.`);
  return { names, terms: [] };
}
