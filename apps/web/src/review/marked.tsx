import type { Mark } from '#schemas';

/** A text with the API's marks. Where two overlap, that part has both kinds. */
export function Marked({ text, marks }: { text: string; marks: Mark[] }) {
  const cuts = [...new Set([0, ...marks.flatMap(({ start, end }) => [start, end])])].sort((a, b) => a - b);
  return cuts.map((from, i) => {
    const part = text.slice(from, cuts[i + 1]);
    const kinds = marks.filter(({ start, end }) => start <= from && from < end).map(({ kind }) => kind);
    if (kinds.length === 0) return part;
    return (
      <mark key={from} className={kinds.join(' ')}>
        {part}
      </mark>
    );
  });
}
