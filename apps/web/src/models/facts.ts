// A model's facts in words.
import type { ServedModel } from '#schemas';
import { countOf } from '../shell/parts.js';

const languageNames = new Intl.DisplayNames('en', { type: 'language', fallback: 'none' });
/** Browsers have no names for these. */
const presetLanguages = new Map(Object.entries({ akk: 'Akkadian', nah: 'Nahuatl' }));

/** A model's own code, such as `deu_Latn`, is not always a valid tag. */
export function languageName(code: string): string {
  try {
    return languageNames.of(code.replace(/_XX$/, '').replaceAll('_', '-')) ?? presetLanguages.get(code) ?? code;
  } catch {
    return code;
  }
}

export function directionOf({ from, to, languages }: ServedModel): string | undefined {
  const target = to ? languageName(to) : languages && countOf(languages.length, 'language');
  if (from) return target ? `${languageName(from)} to ${target}` : `From ${languageName(from)}`;
  return to ? `To ${target}` : target;
}

export function sizeOf({ parameters }: ServedModel): string | undefined {
  const compact = { notation: 'compact', compactDisplay: 'long' } as const;
  return parameters?.toLocaleString('en', compact);
}

export const labelOf = ({ name, training }: ServedModel) => (training ? `${training.name} (${name})` : name);
