import type { CharacterCount, Inspection, SideReport, Summary } from '#labels';
import { table } from '../table.js';

const barWidth = 40;
const charactersShown = 20;

function histogram(title: string, summary: Summary | undefined): string[] {
  if (!summary) return [];
  const { p10, median, p90, max, histogram: bins } = summary;
  const most = Math.max(...bins.map(({ count }) => count));
  const rows = table(bins.map(({ from, to, count }) => [`${from} to under ${to}`, String(count)])).split('\n');
  const bars = rows.map((row, i) => `  ${row}  ${'█'.repeat(Math.ceil((barWidth * bins[i].count) / most))}`.trimEnd());
  return [[`${title}: p10 ${p10}, median ${median}, p90 ${p90}, most ${max}`, ...bars].join('\n')];
}

function characterList(title: string, all: (CharacterCount & { why?: string })[] | undefined): string[] {
  if (!all) return [];
  const lines = all.slice(0, charactersShown).map(({ character, count, id, why }) => {
    const point = character.codePointAt(0)!.toString(16).toUpperCase().padStart(4, '0');
    // The user's text must not steer the terminal.
    const shown = character.replace(/\p{C}|\p{Z}/u, ' ');
    return `  U+${point} ${shown}  ${count} ×, first in row ${JSON.stringify(id)}${why ? ` (${why})` : ''}`;
  });
  const more = all.length > charactersShown ? [`  and ${all.length - charactersShown} more, which --json lists`] : [];
  return [[`${title}:${all.length === 0 ? ' none' : ''}`, ...lines, ...more].join('\n')];
}

/** An inspection for a person to read. */
export function inspectionReport(inspection: Inspection): string {
  const { rows, repeatedIds, source, translation, duplicatePairs, ratio, split } = inspection;
  const share = (count: number) => `${count} (${((100 * count) / Math.max(rows, 1)).toFixed(1)}%)`;
  const sides = Object.entries(translation ? { Source: source, Translation: translation } : { Source: source });
  const bySide = (label: string, of: (side: SideReport) => number) => [label, ...sides.map(([, s]) => share(of(s)))];
  return [
    table([
      ['Rows', String(rows)],
      ['Repeated ids', share(repeatedIds)],
      ...(duplicatePairs === undefined ? [] : [['Duplicate pairs', share(duplicatePairs)]]),
      ...(split ? [['Rows to split', share(split.rows)]] : []),
      ...(split ? [['Segments', String(split.segments)]] : []),
    ]),
    table([
      ['', ...sides.map(([name]) => name)],
      bySide('Empty', ({ empty }) => empty),
      bySide('Duplicates', ({ duplicates }) => duplicates),
      bySide('With gaps', ({ withGaps }) => withGaps),
    ]),
    ...sides.flatMap(([name, { bytes }]) => histogram(`${name} bytes`, bytes)),
    ...histogram('Translation bytes per source byte', ratio),
    ...sides.flatMap(([name, { unusual, unknown }]) => [
      ...characterList(`${name}, unusual characters`, unusual),
      ...characterList(`${name}, characters that the tokenizer cannot represent`, unknown),
    ]),
  ].join('\n\n');
}
