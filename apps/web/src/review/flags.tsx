import type { Flag, ListedSegment } from '#schemas';
import { Tag } from '../shell/parts.js';

export const flagNotes: Record<Flag, string> = {
  empty: 'There was nothing to translate, or the model wrote nothing.',
  cut: 'The translation reached the length limit.',
  looping: 'The model repeated itself.',
  numbers: 'The quantities differ from those of the source.',
  short: 'Much of the source seems to be left out.',
  unreadable: 'The model cannot read the source.',
  retrieved: 'Taken from the memory of pairs.',
  failed: 'No translation could be made.',
};

/** Each flag with its reason. */
export function Flags({ segment: { flags, error } }: { segment: ListedSegment }) {
  return flags.map((flag) => (
    <div key={flag} className="reason text">
      <Tag tone={flag === 'failed' ? 'bad' : 'warn'}>{flag}</Tag> {(flag === 'failed' && error) || flagNotes[flag]}
    </div>
  ));
}
