// The ways to get a glossary's terms into a translation, from the one that leaves the model freest to the one that cannot fail.
import { hasTerm, mask, type ModelInput, type Terms } from '#text';

export interface Attempt {
  input: ModelInput;
  /** Whether a draw has the terms that are left to the model. */
  hasTerms(this: void, translation: string): boolean;
}

/** The source as it is; with the terms' translations written into it, for the model to copy and inflect; and with stand-ins for them. */
export function attemptsAt(given: ModelInput, terms?: Terms): Attempt[] {
  if (!terms) return [{ input: given, hasTerms: () => true }];
  // A term that the tokenizer cannot spell has a stand-in already.
  const standIns = given.standIns.map((standIn) => {
    const whole = terms.find(standIn.text).find(({ start, end }) => end - start === standIn.text.length);
    return whole ? { ...standIn, text: whole.translations[0] } : standIn;
  });
  const input = { ...given, standIns };
  const found = terms.find(input.text);
  const hasTerms = (translation: string) => found.every((term) => hasTerm(translation, term));
  if (found.length === 0) return [{ input, hasTerms }];
  const written = found.reduceRight(
    (text, { start, end, translations }) => text.slice(0, start) + translations[0] + text.slice(end),
    input.text,
  );
  const masked = mask(input.text, found, (rest) => rest);
  const forTerms = masked.standIns.map((standIn, i) => ({ ...standIn, text: found[i].translations[0] }));
  return [
    { input, hasTerms },
    { input: { ...input, text: written }, hasTerms },
    { input: { ...input, text: masked.text, standIns: [...standIns, ...forTerms] }, hasTerms: () => true },
  ];
}
