import type { CurvePoint } from '#schemas';

const panel = { width: 440, height: 260, left: 52, right: 16, top: 32, bottom: 40 };

function panelOf(title: string, points: [step: number, value: number][], lastStep: number, colour: string): string {
  const { width, height, left, right, top, bottom } = panel;
  const values = points.map(([, value]) => value);
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const x = (step: number) => (left + (step / lastStep) * (width - left - right)).toFixed(1);
  const y = (value: number) =>
    (height - bottom - (high > low ? (value - low) / (high - low) : 0.5) * (height - top - bottom)).toFixed(1);
  const ticks = [low, (low + high) / 2, high].map(
    (value) =>
      `<path d="M${left} ${y(value)}H${width - right}" stroke="#ddd"/>` +
      `<text x="${left - 6}" y="${y(value)}" dy="4" text-anchor="end">${value.toPrecision(3)}</text>`,
  );
  const dots =
    points.length < 40
      ? points.map(([step, value]) => `<circle cx="${x(step)}" cy="${y(value)}" r="3" fill="${colour}"/>`)
      : [];
  return [
    `<text x="${left}" y="18" font-weight="bold">${title}</text>`,
    ...ticks,
    `<text x="${left}" y="${height - 18}">0</text>`,
    `<text x="${width - right}" y="${height - 18}" text-anchor="end">step ${lastStep}</text>`,
    `<polyline points="${points.map(([step, value]) => `${x(step)},${y(value)}`).join(' ')}" fill="none" stroke="${colour}" stroke-width="2"/>`,
    ...dots,
  ].join('\n');
}

/** The loss and the validation score, side by side, as SVG. */
export function drawCurves(curve: CurvePoint[]): string {
  const lastStep = Math.max(1, curve.at(-1)?.step ?? 0);
  const series = [
    { key: 'loss', title: 'Training loss', colour: '#b4532a' },
    { key: 'score', title: 'Validation score', colour: '#2a6fb4' },
  ] as const;
  const panels = series.flatMap(({ key, title, colour }) => {
    const points = curve.flatMap((point): [number, number][] =>
      point[key] === undefined ? [] : [[point.step, point[key]]],
    );
    return points.length > 0 ? panelOf(title, points, lastStep, colour) : [];
  });
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${panel.width * Math.max(1, panels.length)}" height="${panel.height}" font-family="sans-serif" font-size="12">`,
    '<rect width="100%" height="100%" fill="white"/>',
    ...panels.map((content, i) => `<g transform="translate(${i * panel.width})">\n${content}\n</g>`),
    '</svg>\n',
  ].join('\n');
}
