import { InputError } from '#errors';

export interface LanguagePair {
  from?: string;
  to?: string;
}

/** The languages that a model must be told. */
export interface Languages {
  /** The token of each of the model's own codes, for a side that takes one. */
  from?: Map<string, number>;
  to?: Map<string, number>;
  /** Whether the target's token is the first of the output, rather than a part of the source. */
  forcesTarget?: boolean;
  /** The language of a side that takes no code, if the checkpoint says. */
  only?: LanguagePair;
}

function localeOf(code: string): Intl.Locale | undefined {
  try {
    // XX is mBART's region for a language of many. `no` is written as Bokmål unless more is said.
    const tag = code
      .replaceAll('_', '-')
      .replace(/-XX$/, '')
      .replace(/^nor?\b/, 'nb');
    return /^[a-z]{2,3}(-|$)/i.test(tag) ? new Intl.Locale(tag) : undefined;
  } catch {
    return undefined;
  }
}

/** A model's code or an ordinary one as a short tag: `deu_Latn` is `de`, and `cmn_Hant` is `zh-Hant`. */
export function languageTag(code: string): string | undefined {
  const locale = localeOf(code)?.maximize();
  if (!locale) return undefined;
  const { language, script } = locale;
  return script === new Intl.Locale(language).maximize().script ? language : `${language}-${script}`;
}

/** Gives the model's own code for each side that takes one, or says what to give. `model` names it in messages. */
export function resolvePair(languages: Languages | undefined, asked: LanguagePair, model: string): LanguagePair {
  const own: LanguagePair = {};
  for (const side of ['from', 'to'] as const) {
    const [code, codes, only] = [asked[side], [...(languages?.[side]?.keys() ?? [])], languages?.only?.[side]];
    const verb = side === 'from' ? 'read' : 'write';
    if (codes.length > 0) {
      own[side] = code && match(code, codes, side);
      if (own[side]) continue;
      const some = code
        ? nearest(code, codes)
        : [...new Set(['en', 'de', 'zh'].flatMap((one) => match(one, codes, side) ?? []).concat(codes))];
      const examples = some.slice(0, 5).map(described).join(', ');
      throw new InputError(
        code
          ? `${model} cannot ${verb} --${side} ${code}. The nearest of its ${codes.length} codes are ${examples}.`
          : `${model} must be told which of ${codes.length} languages to ${verb}. Give --${side}, such as ${examples}.`,
      );
    }
    if (code === undefined) continue;
    const language = localeOf(code)?.language;
    if (!language) throw new InputError(`--${side} ${code} is not a language code such as en, deu or zh-Hant.`);
    if (only && localeOf(only)?.language !== language) {
      throw new InputError(
        `${model} can ${verb} only ${described(only)}, not ${code}, as its tokenizer_config.json says.`,
      );
    }
  }
  return own;
}

/** Whether a code names one language. Marian's names for groups of them have no two-letter form. */
export const isOneLanguage = (code: string): boolean => localeOf(code)?.language.length === 2;

function match(asked: string, codes: string[], side: 'from' | 'to'): string | undefined {
  const spelt = (code: string) => code.toLowerCase().replaceAll('-', '_');
  const given = localeOf(asked);
  const wanted = given?.maximize();
  const related = codes.filter((code) => wanted && localeOf(code)?.language === wanted.language);
  const isInScript = (code: string) => localeOf(code)!.maximize().script === wanted!.script;
  // A bare `zh` is a Marian code too, but one that leaves the script to chance.
  const fit = (code: string) =>
    4 * Number(localeOf(code)!.maximize().region === wanted!.region) +
    2 * Number(Boolean(localeOf(code)!.script)) +
    Number(spelt(code).split('_')[0] === spelt(asked).split('_')[0]);
  return (
    codes.find((code) => spelt(code) === spelt(asked)) ??
    related.filter(isInScript).sort((a, b) => fit(b) - fit(a))[0] ??
    // Another script will do if none was asked for, and a code that names no script reads any.
    related.find((code) => (side === 'from' && !localeOf(code)!.script) || (related.length === 1 && asked.length <= 3))
  );
}

const nameOf = (code: string) => {
  const tag = languageTag(code);
  return tag && new Intl.DisplayNames('en', { type: 'language', fallback: 'none' }).of(tag);
};

const described = (code: string) => (nameOf(code) ? `${code} (${nameOf(code)})` : code);

/** The codes in order of how many pairs of letters they, or their languages' names, share with what was asked. */
function nearest(asked: string, codes: string[]): string[] {
  const pairsOf = (text = '') =>
    new Set(Array.from(`^${text}$`.toLowerCase(), (_, i) => `^${text}$`.toLowerCase().slice(i, i + 2)));
  const wanted = pairsOf(asked.slice(0, 50));
  const likeness = (text?: string) => {
    const pairs = pairsOf(text);
    return [...pairs].filter((pair) => wanted.has(pair)).length / (pairs.size + wanted.size);
  };
  const scoreOf = (code: string) =>
    Number(localeOf(code)?.language === localeOf(asked)?.language) +
    Math.max(...[code, code.split('_')[0], languageTag(code), nameOf(code)].map(likeness));
  const scores = new Map(codes.map((code) => [code, scoreOf(code)]));
  return codes.toSorted((a, b) => scores.get(b)! - scores.get(a)!);
}
