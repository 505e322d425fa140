import { Group, Stack, Text, Title } from '@mantine/core';
import { useElementSize } from '@mantine/hooks';
import { count } from '../shell/parts.js';
import './curve.css';

export interface Point {
  step: number;
  value: number;
}

interface PlotProps {
  title: string;
  points: Point[];
  /** The planned end, so that the axis stands still while the curve grows. */
  lastStep: number;
  /** The step whose weights are the result. */
  keptStep?: number;
}

const [height, left, right, top, bottom] = [230, 36, 18, 10, 40];
const mostDots = 40;

/** Round numbers from 0 to the first that is not below `most`. */
function ticksTo(most: number): number[] {
  const power = 10 ** Math.floor(Math.log10(most / 5));
  const gap = [1, 2, 5, 10].map((factor) => factor * power).find((one) => most / one <= 5)!;
  return Array.from({ length: Math.ceil(most / gap) + 1 }, (_, i) => Number((i * gap).toPrecision(6)));
}

function Plot({ title, points, lastStep, keptStep }: PlotProps) {
  const { ref, width } = useElementSize();
  const levels = ticksTo(Math.max(1, ...points.map(({ value }) => value)));
  const steps = ticksTo(lastStep).filter((step) => step <= lastStep && Number.isInteger(step));
  const x = (step: number) => left + (step / lastStep) * (width - left - right);
  const y = (value: number) => top + (1 - value / levels.at(-1)!) * (height - top - bottom);
  const inWords = ({ step, value }: Point) => `${value.toFixed(2)} at step ${count(step)}`;
  const label = `${title}: from ${inWords(points[0])} to ${inWords(points.at(-1)!)}`;
  return (
    <div ref={ref}>
      <svg className="curve" width="100%" height={height} role="img" aria-label={label}>
        {levels.map((level) => (
          <g key={level}>
            <path d={`M${left} ${y(level)}H${x(lastStep)}`} />
            <text x={left - 8} y={y(level)} dy={4} textAnchor="end">
              {level}
            </text>
          </g>
        ))}
        {steps.map((step) => (
          <text key={step} x={x(step)} y={height - bottom + 18} textAnchor="middle">
            {count(step)}
          </text>
        ))}
        <text x={x(lastStep / 2)} y={height - 4} textAnchor="middle">
          step
        </text>
        <polyline points={points.map(({ step, value }) => `${x(step)},${y(value)}`).join(' ')} />
        {points.length <= mostDots &&
          points.map((point, i) => (
            <circle key={i} cx={x(point.step)} cy={y(point.value)} r={point.step === keptStep ? 6 : 3}>
              <title>{inWords(point)}</title>
            </circle>
          ))}
      </svg>
    </div>
  );
}

/** `absence` says why there are no points. */
export function Curve({ absence, ...plot }: PlotProps & { absence: string }) {
  const latest = plot.points.at(-1);
  return (
    <Stack className="card" component="section" gap="xs">
      <Group justify="space-between">
        <Title order={2} size="h5">
          {plot.title}
        </Title>
        {latest && (
          <Text size="sm" c="dimmed">
            {latest.value.toFixed(2)} at step {count(latest.step)}
          </Text>
        )}
      </Group>
      {latest ? <Plot {...plot} /> : <Text c="dimmed">{absence}</Text>}
    </Stack>
  );
}
