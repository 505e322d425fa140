/** Makes a value on first use, so that a command that never needs it starts sooner. */
export function lazy<T>(make: () => T): () => T {
  let value: T | undefined;
  return () => (value ??= make());
}
