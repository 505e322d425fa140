import { maxCells } from '../limits.js';
import { countNamed } from './header.js';

export interface Dialect {
  delimiter: string;
  /** Whether a space follows each delimiter, as in a file typed by hand. */
  ltrim: boolean;
  /** How many cells the header seems to have. */
  width: number;
  /** Whether the first line is Excel's `sep=;`. */
  isDeclared: boolean;
  /** Whether a line has the name of a known column. */
  isKnown: boolean;
}

// No text holds this, so the lines of a file of one column stay whole, commas and all.
const none = '\0';

/** The delimiter that sets most known column names apart in the first lines, else the one that cuts them most evenly. */
export function dialectOf(lines: string[], usual: string, names: readonly string[]): Dialect {
  const declared = /^"?sep=([,;|\t])"?$/i.exec(lines[0] ?? '')?.[1];
  const delimiters = declared ? [declared] : [usual, ',', ';', '\t', '|'];
  const isDeclared = declared !== undefined;

  const readings = lines.flatMap((line) =>
    delimiters.map((delimiter) => {
      const cells = line.split(delimiter, maxCells);
      const unquoted = cells.map((cell) => cell.replaceAll('"', ''));
      return { line, delimiter, cells, named: countNamed(unquoted, names) };
    }),
  );
  // A lone name far down is more likely a text than the header.
  const header = readings.find(({ named, cells, line }) => named > 0 && (cells.length > 1 || lines.indexOf(line) < 5));
  if (header) {
    const { delimiter, cells } = readings
      .filter(({ line }) => line === header.line)
      .reduce((best, reading) => (reading.named > best.named ? reading : best));
    const ltrim = delimiter !== '\t' && cells.length > 1 && cells.slice(1).every((cell) => cell.startsWith(' '));
    return { delimiter: cells.length > 1 ? delimiter : none, ltrim, width: cells.length, isDeclared, isKnown: true };
  }
  const rows = lines.slice(isDeclared ? 1 : 0).filter((line) => line.trim() !== '');
  const widthOf = (row: string, delimiter: string) => row.replace(/"[^"]*"/g, '').split(delimiter, maxCells).length;
  const cuts = delimiters.map((delimiter) => {
    const [width = 1, ...others] = rows.map((row) => widthOf(row, delimiter));
    return { delimiter, width, evenRows: width > 1 ? others.filter((other) => other === width).length : -1 };
  });
  const { delimiter, width } = cuts.reduce((best, cut) => (cut.evenRows > best.evenRows ? cut : best));
  return { delimiter, ltrim: false, width, isDeclared, isKnown: false };
}
