// What the words on either side of a space say about a sentence ending there, in rounded log-odds. The values were
// fitted to aligned Old Assyrian sentences. Words are spelt with no index or accent, and `#` is any number.

function table(rows: [weight: number, words: string][]): Map<string, number> {
  return new Map(rows.flatMap(([weight, words]) => words.split(', ').map((word) => [word, weight] as const)));
}

/** The log-odds with no cue. */
export const prior = -2.8;

/** The next word, or the next two. */
export const openers = table([
  // "Urgent!", "why", "my brothers", "the rest", "the debt of", "for this case"
  [3.5, 'a-pu-tum, mi-šu, a-hu-a, a-hu-u-a, a-ba-u-a, ši-ti, ša hu-bu-ul, a-na a-wa-tim, a-ša-me-ma'],
  // "If", "from", "concerning", "you wrote", "seal", "witness", "thereof", "you are my brother"
  [2.5, 'šu-ma, u šu-ma, iš-tu, a-šu-mi, ta-aš-pu-ra-am, ta-aš-pu-ra-nim, KIŠIB, IGI, ŠA.BA, a-hi a-ta, i-na #'],
  // "Month", "eponym", "total", "here", "there", "tablet", "why", "when", "until", "separately", "I"
  [2, 'ITU.KAM, li-mu-um, ŠU.NIGIN, a-na-kam, a-ma-kam, ṭup-pu-um, mi-šu-um, a-bi a-ta, a-na mi-nim, #'],
  [1.5, 'um-ma, i-nu-mi, a-di, a-ha-ma, a-na-ku, ṭup-pa-am, ih-da-ma, ša #, u a-ta'],
  [0.7, 'a, a-na, i-na, ki-ma, mi-ma, KU.BABBAR, AN.NA, URUDU, KU.GI, TUG.HI.A'],
  [-1.5, 'ša, KI, SIG, qi-bi-ma, i-šu, <gap>'],
]);

/** The previous word. One that is not here is judged by its shape. */
export const closers = table([
  // "Say!", "he will pay", "he will add", "is owed", "is bound", and the like
  [3.5, 'i-ša-qal, i-ša-qu-lu, u-ṣa-ab, u-ṣu-bu, i-šu, i-šu-u, il-qe, ra-ki-is, ni-di, ni-iš-qul'],
  [2.5, 'qi-bi-ma, na-di, na-ši, la-šu, a-di-in, i-di, im-ṭi, al-qe, a-la-qe, a-ša-qal, pi-te, ih-da, ti-šu'],
  [1.5, 'di-in, di-na, šu-qu-ul, e-pu-uš, e-zi-ib, ša-bu-u, ke-en'],
  // Words that need what follows: prepositions, conjunctions, negations, and nouns in the construct state
  [-2, 'a-di, ši-im, ši-ti, qa-ti, še-ep, hu-bu-ul, a-na-kam, a-ma-kam, mi-šu-um, a-ta-ma, šu-ut-ma, a-na-ku-ma'],
  [-5, 'a, a-na, i, i-na, iš-tu, iš-ti, i-ṣe-er, a-ṣe-er, a-šu-mi, ki-ma, ma-la, ša, u, u-la, la, lu, šu-ma, um-ma'],
  [-5, 'IGI, KIŠIB, KI, ITU.KAM, li-mu-um, ŠA.BA, ŠU.NIGIN'],
]);

/** The verb ends its clause. Every shape that fits the previous word counts. */
export const closingShapes: [weight: number, shape: RegExp][] = [
  // An object suffix: "to you", "us", "them"
  [2.5, /-(kum|ku-um|ni-a-ti|ku-nu-ti|šu-nu-ti|šu-um|šum)$/],
  // A person's prefix with a common last sign, singular and plural
  [2.4, /^(i|u|ta|tu|ni|nu|li|lu|la)-.*-(a[bdhklrtzṣṭ]|qal|i[dnqz]|u[klrš]|qe|di|ši)$/],
  [1.2, /^(i|u|ta|tu|ni|nu|li|lu)-.*-[bdklnqr]?u$/],
  // "Send!"
  [2, /^še-bi/],
  // The ventive, singular and plural
  [1.2, /-(lam|nam|dam|kam|ra-am|a-am|(la|ni|u|a|lu|ku|du|nu)-nim)$/],
  // A preterite's first sign
  [0.6, /^(i[gklmprtzṣš]|ub|a[lpš]|tal)-/],
  // "And then" ties a verb to the next clause.
  [-0.8, /-ma$/],
  // A logogram is a noun.
  [-1.2, /^[A-ZŠ.]+$/],
];

/** The word before the previous one: a speaker, an eponym or a father has just been named. */
export const namers = table([
  [1.5, 'um-ma'],
  [0.8, 'li-mu-um, DUMU'],
]);

/** A list is one sentence, so these open one only when they have not just been used. */
export const listHeads = new Set(['IGI', 'KIŠIB']);

/** "Son of", "daughter of", "wife of", "brother of" and "minus" hold on to both neighbours. */
export const links = /^(DUMU|DUMU\.MUNUS|DUMU\.MI|DAM|ŠEŠ|me-er-[aei](-at)?|me-ra|me-er-u|a-ša-at|LA)$/;

/** Talents, minas, shekels, grains, hundreds and thousands. */
export const units = /^(GU|ma-na(-im|-um|-e)?|GIN|ŠE|me-at|li-im|li-me)(\.TA)?$/;
