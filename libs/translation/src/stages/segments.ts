import type { Settings } from '#schemas';
import { presets, trimBlanks } from '#text';
import { roomOf } from '../submit/settings.js';

/** A segment before it is translated. One that needs no model, such as a lone gap, has its translation. */
export interface SourceSegment {
  source: string;
  translation?: string;
  /** The translation is the memory's. */
  retrieved?: true;
}

/** Splits a row as a job with these settings does. A row with nothing to translate has no segments. */
export function splitRow(text: string, settings: Settings, size = settings.segmentBytes): SourceSegment[] {
  const preset = presets[settings.preset];
  return (size === undefined ? [text] : preset.split(text, size)).flatMap((part): SourceSegment[] => {
    const source = trimBlanks(part);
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

/** `splitRow`, with the translations that are `known` for the whole row, or else for any of its segments. */
export function splitKnowing(text: string, settings: Settings, known: Map<string, string>): SourceSegment[] {
  if (known.size === 0) return splitRow(text, settings);
  const retrieve = (source: string): SourceSegment | undefined => {
    const translation = known.get(presets[settings.preset].normalize(source).normalize());
    return translation === undefined ? undefined : { source, translation, retrieved: true };
  };
  const whole = retrieve(trimBlanks(text));
  return whole?.source ? [whole] : splitRow(text, settings).map((segment) => retrieve(segment.source) ?? segment);
}
