// A model never sees what must not change. It gets a stand-in such as `X1`, which it copies as it would a name.
import type { Span } from './spans.js';

export interface StandIn {
  name: string;
  /** What it stands for. */
  text: string;
  /** The text touched its neighbour on this side, so a space that the model leaves there is dropped. */
  joinsLeft?: boolean;
  joinsRight?: boolean;
}

const anyName = /(?<![A-Za-z\d])X\d+(?!\d)/gi;
const partOfWord = /[\p{L}\p{M}\p{N}]/u;

/** Puts a stand-in, which the text does not already hold, in place of each span. `rewrite` is applied to the rest. */
export function mask(text: string, spans: Span[], rewrite: (rest: string) => string) {
  const taken = new Set(text.toUpperCase().match(/X\d+/g));
  const standIns: StandIn[] = [];
  let [masked, copied, number] = ['', 0, 0];
  for (const { start, end } of spans) {
    while (taken.has(`X${++number}`));
    const [joinsLeft, joinsRight] = [start - 1, end].map((at) => partOfWord.test(text[at] ?? '') || undefined);
    standIns.push({ name: `X${number}`, text: text.slice(start, end), joinsLeft, joinsRight });
    masked += `${rewrite(text.slice(copied, start))}${joinsLeft ? ' ' : ''}X${number}${joinsRight ? ' ' : ''}`;
    copied = end;
  }
  return { text: masked + rewrite(text.slice(copied)), standIns };
}

const namesIn = (text: string): string[] => text.match(anyName)?.map((name) => name.toUpperCase()) ?? [];

/** Whether a translation has each stand-in exactly once, and has made up none. */
export function keepsStandIns(translation: string, source: string, standIns: StandIn[]): boolean {
  const [names, known] = [namesIn(translation), new Set(namesIn(source))];
  const isOnce = ({ name }: StandIn) => names.includes(name) && names.indexOf(name) === names.lastIndexOf(name);
  return standIns.every(isOnce) && names.every((name) => known.has(name));
}

/** The text between a masked text's stand-ins, with the stand-ins at the odd indices. */
export const splitAtStandIns = (masked: string, standIns: StandIn[]): string[] =>
  masked.split(new RegExp(`(?<![A-Za-z\\d])(${standIns.map(({ name }) => name).join('|')})(?!\\d)`));

export function restore(translation: string, standIns: StandIn[] = []): string {
  if (standIns.length === 0) return translation;
  const byName = new Map(standIns.map((standIn) => [standIn.name, standIn]));
  return translation.replace(new RegExp(`( ?)(${anyName.source})( ?)`, 'gi'), (whole, left, name: string, right) => {
    const standIn = byName.get(name.toUpperCase());
    return standIn ? (standIn.joinsLeft ? '' : left) + standIn.text + (standIn.joinsRight ? '' : right) : whole;
  });
}
