import { jobOptions, type Option } from '#options';

/** The control for each flag of the command line that this page has one for. */
const controls = new Map<string, Pick<Option, 'type' | 'label'>>([
  ...Object.entries<Option>(jobOptions).map(([name, option]): [string, Option] => [
    `--${option.type === 'off' ? 'no-' : ''}${name.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)}`,
    option,
  ]),
  ['--from', { type: 'language', label: 'From' }],
  ['--to', { type: 'language', label: 'To' }],
  ['--preset', { type: 'preset', label: 'Preset' }],
  ['--model', { type: 'text', label: 'Models' }],
]);

/** The server's advice names flags, as in "give --no-header". Here it names the controls. */
export function withControls(message: string): string {
  return message.replace(
    /(?:\b([Gg])ive |\b(with) )?(--[a-z-]+)/g,
    (whole, initial?: string, by?: string, flag = '') => {
      const { type, label } = controls.get(flag as string) ?? {};
      if (!label) return whole;
      const verb = type === 'off' ? 'Tick' : 'Set';
      const lead = by ? 'under ' : initial ? `${initial === 'G' ? verb : verb.toLowerCase()} ` : '';
      return `${lead}“${label}”`;
    },
  );
}
