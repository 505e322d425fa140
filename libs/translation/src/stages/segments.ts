import type { Settings } from '#schemas';
import { presets, trimBlanks } from '#text';
import { roomOf } from '../submit/settings.js';

/** A piece of a row. One that needs no model, such as a lone gap, has its translation. */
export interface Piece {
  source: string;
  translation?: string;
}

/** Splits a row as a job with these settings does. A row with nothing to translate has no pieces. */
export function splitRow(text: string, settings: Settings, size = settings.segmentBytes): Piece[] {
  const preset = presets[settings.preset];
  return (size === undefined ? [text] : preset.split(text, size)).flatMap((piece): Piece[] => {
    const source = trimBlanks(piece);
    const normalised = preset.normalize(source);
    const translation = preset.verbatim(normalised);
    if (translation !== undefined) return translation === '' ? [] : [{ source, translation }];
    // Normalising can lengthen a segment past a model's limit, as when `x` becomes `<gap>`.
    const overflows = settings.models.some((model) => {
      const read = model.preset === settings.preset ? normalised : presets[model.preset].normalize(source);
      return Buffer.byteLength(read) > roomOf(model);
    });
    return overflows && size !== undefined && size >= 16 ? splitRow(source, settings, size >> 1) : [{ source }];
  });
}
