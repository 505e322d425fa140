import { faithfulnessFlags, type Preset, presets } from '#text';
import type { FuzzTarget, FuzzTargets } from '../target.js';

/** Takes a row through a preset with a model that copies, which must lose none of its letters. */
const copying = (preset: Preset, samples: string[], tokens: string): FuzzTarget => ({
  samples: () => samples,
  tokens: tokens.split('|'),
  run(input) {
    const row = input.toString();
    const segments = preset.split(row, preset.segmentBytes).map((source) => ({ source, translation: source }));
    for (const { source } of segments) faithfulnessFlags(preset, preset.normalize(source), preset.tidy(source));
    if (!segments.some(({ source }) => source !== '')) return;
    const unspaced = (text: string) => text.replaceAll(' ', '');
    if (unspaced(presets.plain.join(segments, row)) !== unspaced(row))
      throw new Error('The segments do not make the row.');
  },
});

export const targets: FuzzTargets = {
  prose: copying(
    presets.plain,
    [
      'Dear Dr. Oh,\r\n\r\n  1. See https://example.org/a?b=1 and\n     <b>{name}</b> for 1,200.50 at 6 p.m. 👍\n> 牆倒了。好。',
    ],
    '. |\n|\t|- |2) |`|<a |>|{|}|%d|/a|@|\u0301|\u200B|U.S. |"|…| million',
  ),
  tablet: copying(
    presets.akkadian,
    [
      '1(u) 5(disz) _gin2 ku3-babbar_ szu-ma la2 [x x] <<a>> 0.3333 ma-na LÁ 2 GÍN (3 broken lines) IGI h,a#-na '.repeat(
        4,
      ),
    ],
    '_|1(u) |1/2(disz)|[|]|<<|>>|...|x|-| me-at |{d}|₂|\u0301|šu-ma ',
  ),
};
