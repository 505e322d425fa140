import { Text } from '@mantine/core';

/** More would be too small to read. */
const mostShown = 32;
/** Up to this many, a cell has room for its number. */
const mostNumbered = 10;

/** A table, so that each score can also be read out. */
export function HeatMap({ scores }: { scores: number[][] }) {
  const rows = scores.slice(0, mostShown).map((row) => row.slice(0, mostShown));
  const isRoomy = rows.length <= mostNumbered;
  // A good pool's scores lie close together, so the colours span only what it has.
  const [least, most] = [Math.min(...rows.flat()), Math.max(...rows.flat())];
  const shareOf = (score: number) => (most > least ? (100 * (score - least)) / (most - least) : 100);
  const heading = (index: number, scope: string) => (
    <th key={index} scope={scope}>
      <span data-shown={isRoomy || index === 0 || index % 5 === 4 || undefined}>{index + 1}</span>
    </th>
  );
  return (
    <div>
      <Text size="sm" fw={600}>
        Pairwise scores{scores.length > mostShown && ` of the best ${mostShown}`}
      </Text>
      <Text size="xs" c="dimmed" mb={4}>
        Each row against each column, from {least.toFixed(0)} (faint) to {most.toFixed(0)} (strong).
      </Text>
      <table
        className="heat"
        aria-label="Pairwise scores"
        data-roomy={isRoomy || undefined}
        style={{ maxWidth: `${2.4 * (rows.length + 1)}rem` }}
      >
        <thead>
          <tr>
            <td />
            {rows.map((_, column) => heading(column, 'col'))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row, i) => (
            <tr key={i}>
              {heading(i, 'row')}
              {row.map((score, j) => (
                <td
                  key={j}
                  title={`${i + 1} against ${j + 1}: ${score.toFixed(1)}`}
                  style={{
                    background: `color-mix(in srgb, var(--heat) ${shareOf(score)}%, var(--mantine-color-body))`,
                  }}
                >
                  <span>{Math.round(score)}</span>
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
