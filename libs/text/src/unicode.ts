/**
 * `String.normalize` takes quadratic time on a long run of combining marks. So such a run is broken after every 30,
 * as Unicode's stream-safe format has it (UAX #15), which changes no text of any language.
 */
export const normalizeUnicode = (text: string, form: 'NFC' | 'NFD' | 'NFKC' | 'NFKD'): string =>
  (text.length > 1000 ? text.replace(/(?:(?!\u034F)\p{M}){30}(?=(?!\u034F)\p{M})/gu, '$&\u034F') : text).normalize(
    form,
  );
