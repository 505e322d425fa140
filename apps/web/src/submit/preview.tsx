import { Checkbox, NativeSelect, Text } from '@mantine/core';
import { columnOptions, type Option } from '#options';
import type { JobRequestInput, Preview } from '#schemas';

export type Columns = Pick<JobRequestInput, keyof typeof columnOptions>;

interface ColumnProps {
  preview: Preview;
  chosen: Columns;
  onChange(this: void, chosen: Columns): void;
}

/** A control for each option that says how a job reads its input. */
export function ColumnFields({ preview, chosen, onChange }: ColumnProps) {
  const columns = [...preview.columns, ...(preview.nestedColumns ?? [])];
  const sheets = preview.sheets ?? [];
  const isTable =
    columns.length > 1 ||
    preview.problem !== undefined ||
    Object.entries(chosen).some(([name, value]) => name !== 'keepColumns' && value !== undefined);
  const options = (Object.entries(columnOptions) as [keyof Columns, Option][]).filter(([, { type }]) =>
    type === 'sheet' ? sheets.length > 1 : isTable || type === 'off' || type === 'on',
  );
  const set = (name: keyof Columns, value?: string | boolean) => onChange({ ...chosen, [name]: value });
  const unset = (name: keyof Columns) => {
    if (name === 'sheet') return 'Detect it';
    if (name !== 'textColumn' && name !== 'idColumn') return 'None';
    if (chosen[name]) return 'Detect it';
    return preview[name] ? `Detected: ${preview[name]}` : name === 'idColumn' ? 'None detected' : 'Choose one';
  };
  const select = ([name, { label }]: (typeof options)[0]) => (
    <NativeSelect
      key={name}
      label={label}
      value={String(chosen[name] ?? '')}
      data={[{ value: '', label: unset(name) }, ...(name === 'sheet' ? sheets : columns)]}
      onChange={(event) => set(name, event.target.value || undefined)}
    />
  );
  const box = ([name, { label, type }]: (typeof options)[0]) => (
    <Checkbox
      key={name}
      label={label}
      checked={chosen[name] === (type === 'on')}
      onChange={(event) => set(name, event.target.checked ? type === 'on' : undefined)}
    />
  );
  const isSwitch = ([, { type }]: (typeof options)[0]) => type === 'on' || type === 'off';
  return (
    <>
      <div className="columns">{options.filter((option) => !isSwitch(option)).map(select)}</div>
      {options.filter(isSwitch).map(box)}
    </>
  );
}

export function FirstRows({ preview: { preset, rows } }: { preview: Preview }) {
  return (
    <table className="preview">
      <thead>
        <tr>
          <th>Id</th>
          <th>Segment as written</th>
          <th>As the model reads it, with the preset {preset}</th>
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
