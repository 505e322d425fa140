import { capitalise, casesOf, isInCapitals, recase } from './capitals.js';
import { plainLetters, type RoundTrip, type RoundTrips, unitsIn, unreadableSpans } from './readable.js';
import { withReadableMarks } from './readable.js';
import { blankOut, mergeSpans, protectedSpans } from './spans.js';
import { mask, type StandIn } from './stand-ins.js';

/** A segment as one model is given it. */
export interface ModelInput {
  text: string;
  standIns: StandIn[];
  /** The source was in capitals, so its translation is to be. */
  capitals: boolean;
  /** The model's tokenizer would lose so much that the translation cannot be trusted. */
  unreadable: boolean;
}

export type AskTokenizer = (words: string[]) => Promise<RoundTrip[]>;

async function roundTrips(words: string[], ask: AskTokenizer): Promise<RoundTrips> {
  const distinct = [...new Set(words)];
  const trips = await ask(distinct);
  return new Map(distinct.map((word, i) => [word, trips[i]]));
}

const lettersIn = (text: string) => text.match(/\p{L}/gu)?.length ?? 0;

export const asItIs = (text: string): ModelInput => ({ text, standIns: [], capitals: false, unreadable: false });

/** For a notation in which every sign matters and none may be replaced: a word that the model cannot read is reported. */
export async function prepareNotation(sources: string[], ask: AskTokenizer): Promise<ModelInput[]> {
  const words = sources.map((source) => source.replace(/[^\p{L}\p{M}\p{N}]+/gu, ' '));
  const trips = await roundTrips(words.flatMap(unitsIn), ask);
  return sources.map((source, i) => ({ ...asItIs(source), unreadable: unreadableSpans(words[i], trips).length > 0 }));
}

/** Masks what must not be translated and what this tokenizer cannot read, and puts capitals into sentence case. */
export async function prepareProse(sources: string[], ask: AskTokenizer): Promise<ModelInput[]> {
  const texts = sources.map((source) => {
    const spans = protectedSpans(source);
    const words = blankOut(source, spans);
    return { source, spans, words, capitals: isInCapitals(words) };
  });
  const spellings = texts.flatMap(({ words, capitals }) =>
    capitals ? unitsIn(words).flatMap(casesOf) : unitsIn(words),
  );
  const trips = await roundTrips(spellings, ask);
  return texts.map(({ source, spans, words, capitals }) => {
    // A capital that the vocabulary lacks, such as Ö, is no loss once the word is in lower case.
    const lower = words.toLowerCase();
    const isLowered = capitals && lower.length === words.length && unitsIn(lower).every((word) => trips.has(word));
    const lost = unreadableSpans(isLowered ? lower : words, trips);
    const { text, standIns } = mask(source, mergeSpans(source, [...spans, ...lost]), (rest) => {
      const readable = withReadableMarks(plainLetters(rest), trips);
      return capitals ? recase(readable, trips) : readable;
    });
    const unreadable = 2 * lettersIn(blankOut(words, mergeSpans(words, lost))) < lettersIn(words);
    return { text: capitals ? capitalise(text) : text, standIns, capitals, unreadable };
  });
}
