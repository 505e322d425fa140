// A translator may spell out a figure, or write a word or a month as one, without changing the quantity.

/** For each value, its words in English, German, Spanish and French. German's may begin a compound or an ordinal. */
const spellings: [value: number, words: string][] = [
  [0, 'zero nil null cero zéro'],
  [1, 'a an one once first single january jan ein.* erst.* januar un una uno une primer.* premi.*'],
  [2, 'two twice second both double pair couple february feb zwei.* beide.* februar dos segund.* deux.*'],
  [3, 'three thrice third thirds triple march drei.* dritt.* märz tres tercer.* trois.*'],
  [4, 'four fourth fourths april vier.* cuatro cuart.* quatr.*'],
  [5, 'five fifth may fünf.* mai cinco quint.* cinq.*'],
  [6, 'six sixth june sechs.* juni seis sext.* sixième'],
  [7, 'seven seventh july sieb.* juli siete sept septième'],
  [8, 'eight eighth august aug acht.* ocho huit.*'],
  [9, 'nine ninth september sept neun.* nueve neuf'],
  [10, 'ten tenth decade october oct zehn.* oktober diez dix.*'],
  [11, 'eleven eleventh november nov elf.* once onze'],
  [12, 'twelve twelfth dozen noon december dec zwölf.* dezember doce douze'],
  [13, 'thirteen.* dreizehn.* trece treize'],
  [14, 'fourteen.* fortnight vierzehn.* catorce quatorze'],
  [15, 'fifteen.* fünfzehn.* quince quinze'],
  [16, 'sixteen.* sechzehn.* dieciséis seize'],
  [17, 'seventeen.* siebzehn.* diecisiete'],
  [18, 'eighteen.* achtzehn.* dieciocho'],
  [19, 'nineteen.* neunzehn.* diecinueve'],
  [20, 'twent[yi].* zwanzig.* veinte vingt'],
  [30, 'thirt[yi].* dreißig.* treinta trente'],
  [40, 'fort[yi].* vierzig.* cuarenta quarante'],
  [50, 'fift[yi].* fünfzig.* cincuenta cinquante'],
  [60, 'sixt[yi].* sechzig.* sesenta soixante'],
  [70, 'sevent[yi].* siebzig.* setenta'],
  [80, 'eight[yi].* achtzig.* ochenta'],
  [90, 'ninet[yi].* neunzig.* noventa'],
  [100, 'hundred century .*hundert cien cent'],
  [1000, 'thousand .*tausend mil mille'],
  [1 / 2, 'half halb.* hälfte medi[oa] mitad demi.*'],
  [1 / 3, 'third drittel'],
  [2 / 3, 'thirds'],
  [1 / 4, 'quarter viertel'],
];
const anyOf = (words: string) => new RegExp(`^(?:${words.replaceAll(' ', '|')})$`);
const patterns = spellings.map(([value, words]) => ({ value, pattern: anyOf(words) }));
/** Most words are no number, which this finds in one test. */
const anyNumber = anyOf(spellings.map(([, words]) => words).join(' '));

const valuesOfWord = (word: string) =>
  anyNumber.test(word) ? patterns.filter(({ pattern }) => pattern.test(word)).map(({ value }) => value) : [];

const hanDigits = '零一二三四五六七八九';
const hanPowers: Record<string, number> = { 十: 10, 百: 100, 千: 1000 };

function valueOfHan(numeral: string): number {
  let [sum, digit] = [0, 0];
  for (const sign of numeral.replace(/[兩两雙双]/g, '二')) {
    if (sign in hanPowers) [sum, digit] = [sum + (digit || 1) * hanPowers[sign], 0];
    else digit = digit * 10 + hanDigits.indexOf(sign);
  }
  return sum + digit;
}

/** The values that a text's words may stand for. */
export function spelledValues(text: string): number[] {
  const words = text.toLowerCase().match(/\p{sc=Latin}{1,40}/gu) ?? [];
  const values = words.map(valuesOfWord);
  // "Twenty-five" and "three hundred" are also the values of their two words together.
  const compounds = values
    .slice(1)
    .flatMap(([next], i) => (next && values[i][0] ? [values[i][0] + next, values[i][0] * next] : []));
  const han = text.match(/[零一二三四五六七八九十百千兩两雙双]+/g)?.map(valueOfHan) ?? [];
  return [...values.flat(), ...compounds, ...han];
}
