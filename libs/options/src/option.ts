/** One option, as plain data: a flag of the command line, a field of a request and perhaps a control on the page. */
export interface Option {
  /** `#schemas` has the rule for each type. A switch that is `off` has a flag that starts with `--no-`. */
  type:
    | 'text'
    | 'column'
    | 'sheet'
    | 'prompt'
    | 'language'
    | 'integer'
    | 'number'
    | 'on'
    | 'off'
    | 'preset'
    | 'precision'
    | 'recipe'
    | 'utility';
  /** What stands for the value in the help, as in `--seed <n>`. Default: `n` for a number, otherwise `name`. */
  value?: string;
  help: string;
  /** Its control on the page. An option with no label has none. */
  label?: string;
  short?: string;
  default?: string | number | boolean;
  choices?: readonly string[];
  min?: number;
  max?: number;
}

/** By field name. The flag is the same name with hyphens: `textColumn` is `--text-column`. */
export type Options = Record<string, Option>;

export const flagOf = (field: string): string => field.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
