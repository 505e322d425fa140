import { Checkbox, NativeSelect, Text } from '@mantine/core';
import type { JobRequestInput, Preview } from '#schemas';
import { Notice } from '../shell/parts.js';

export type Columns = Pick<JobRequestInput, 'textColumn' | 'idColumn' | 'referenceColumn' | 'keepColumns'>;

interface ColumnProps {
  preview: Preview;
  chosen: Columns;
  onChange(this: void, chosen: Columns): void;
}

export function ColumnFields({ preview, chosen, onChange }: ColumnProps) {
  if (preview.columns.length < 2) return null;
  const field = (name: Exclude<keyof Columns, 'keepColumns'>, label: string, unset: string) => (
    <NativeSelect
      label={label}
      value={chosen[name] ?? ''}
      data={[{ value: '', label: unset }, ...preview.columns]}
      onChange={(event) => onChange({ ...chosen, [name]: event.target.value || undefined })}
    />
  );
  const detected = (column: string | undefined, own: string | undefined, none: string) =>
    own ? 'Detect it' : column ? `Detected: ${column}` : none;
  return (
    <>
      <div className="columns">
        {field('textColumn', 'Text column', detected(preview.textColumn, chosen.textColumn, 'Choose one'))}
        {field('idColumn', 'Id column', detected(preview.idColumn, chosen.idColumn, 'None detected'))}
        {field('referenceColumn', 'Translations to score against', 'None')}
      </div>
      <Checkbox
        label="Keep the other columns in downloads"
        checked={chosen.keepColumns ?? false}
        onChange={(event) => onChange({ ...chosen, keepColumns: event.target.checked })}
      />
    </>
  );
}

export function FirstRows({ preview: { problem, rows } }: { preview: Preview }) {
  if (problem) return <Notice tone="warn">{problem.replace('with --text-column', 'under “Text column”')}</Notice>;
  if (rows.length === 0) return <Notice tone="warn">This file has no rows.</Notice>;
  return (
    <table className="preview">
      <thead>
        <tr>
          <th>Id</th>
          <th>Segment as written</th>
          <th>As the model reads it</th>
        </tr>
      </thead>
      {rows.map(({ id, segments, continues }, position) => (
        <tbody key={position}>
          {segments.map(({ source, normalised }, index) => (
            <tr key={index}>
              <td>
                <Text size="sm" c="dimmed" truncate title={id}>
                  {index === 0 && id}
                </Text>
              </td>
              <td className="text" dir="auto">
                {source}
              </td>
              <td className="text" dir="auto">
                {normalised}
              </td>
            </tr>
          ))}
          {(continues || segments.length === 0) && (
            <tr>
              <td>
                <Text size="sm" c="dimmed" truncate>
                  {!continues && id}
                </Text>
              </td>
              <td colSpan={2}>
                <Text c="dimmed">{continues ? 'The row goes on.' : 'Nothing to translate.'}</Text>
              </td>
            </tr>
          )}
        </tbody>
      ))}
    </table>
  );
}
