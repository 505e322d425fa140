import { type Input, pathAndName, readOnomasticon } from '#corpus';
import { InputError } from '#errors';
import { type Name, wholeNames } from '#text';

export async function readNames(input: Input): Promise<Name[]> {
  const [entries, { name }] = [await readOnomasticon(input), pathAndName(input)];
  if (!entries) {
    throw new InputError(
      `${name} is no onomasticon. Give it the columns Name and Spellings_semicolon_separated, ` +
        'or translation and transliteration.',
    );
  }
  const names = wholeNames(entries);
  if (names.length === 0) throw new InputError(`${name} has no whole name with a spelling. Add some.`);
  return names;
}
