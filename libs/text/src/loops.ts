const repeat = /(?:^| )((?:\S+ )+?)\1{3}/;

/** Whether a run of words stands four or more times in a row, and the source has no such repeat. */
export function isLooping(text: string, source: string): boolean {
  return repeat.test(`${text} `) && !repeat.test(`${source} `);
}
