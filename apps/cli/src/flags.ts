import { type Command, InvalidArgumentError } from 'commander';
import { flagOf, type Options } from '#options';

export function wholeNumber(text: string): number {
  if (!/^\d+$/.test(text)) throw new InvalidArgumentError('Give a whole number.');
  return Number(text);
}

export function decimal(text: string): number {
  if (!/^\d*\.?\d+(e-?\d+)?$/.test(text)) throw new InvalidArgumentError('Give a number, such as 0.5.');
  return Number(text);
}

/** Gives a command the flags of tables from `#options`. Defaults are left to the schemas. */
export function withFlags(command: Command, ...tables: Options[]): Command {
  for (const [field, { type, value, short, help, default: given }] of tables.flatMap((table) =>
    Object.entries(table),
  )) {
    const parse = type === 'integer' ? wholeNumber : type === 'number' ? decimal : undefined;
    const placeholder = type === 'on' || type === 'off' ? '' : ` <${value ?? (parse ? 'n' : 'name')}>`;
    const flag = `${short ? `-${short}, ` : ''}--${type === 'off' ? 'no-' : ''}${flagOf(field)}${placeholder}`;
    const option = command.createOption(
      flag,
      given === undefined || !placeholder ? help : `${help} (default: ${given})`,
    );
    command.addOption(parse ? option.argParser(parse) : option);
    // Commander would take a `--no-` flag that is not given for `true`.
    if (type === 'off') command.setOptionValue(field, undefined);
  }
  return command;
}
