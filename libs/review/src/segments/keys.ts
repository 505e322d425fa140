import type { SegmentPlace } from '#schemas';

/** A segment's name in the API, such as `12.0`. */
export const keyOf = ({ position, segment }: SegmentPlace): string => `${position}.${segment}`;

export function placeOf(key: string): SegmentPlace {
  const [position, segment] = key.split('.').map(Number);
  return { position, segment };
}
