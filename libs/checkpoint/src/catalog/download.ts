import { writeWhole } from '#store';

const quietBytes = 10_000_000;
const megabytes = (bytes: number) => Math.round(bytes / 1e6);

/**
 * Writes a download, with a progress bar on a terminal. Processes that start together each write their own draft,
 * which costs traffic but needs no lock that a killed one could leave behind.
 */
export async function download(
  path: string,
  file: { label: string; size: number; body: AsyncIterable<Uint8Array> },
): Promise<void> {
  const bar = process.stderr.isTTY && file.size > quietBytes ? await startBar(file.label, file.size) : undefined;
  async function* counted() {
    let done = 0;
    for await (const chunk of file.body) {
      done += chunk.length;
      bar?.update(megabytes(done));
      yield chunk;
    }
    if (done !== file.size) throw new Error(`The download of ${file.label} broke off. Try again.`);
  }
  try {
    await writeWhole(path, counted());
  } finally {
    bar?.stop();
  }
}

async function startBar(label: string, size: number) {
  const { SingleBar } = (await import('cli-progress')).default;
  const bar = new SingleBar({ format: '{label} [{bar}] {value} of {total} MB', barsize: 20, linewrap: true });
  bar.start(megabytes(size), 0, { label });
  return bar;
}
