import { createReadStream } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { type OutputOptions, writeBytes } from '#corpus';
import { InputError } from '#errors';
import type { Report, ServedStatus } from '#schemas';
import { reportOf } from '#jobs';
import type { OutputShape } from '#review';
import { incomingFile, type JobInput, type Progress } from '#translation';
import { KarumClient } from '../client/client.js';
import { isPipe, Spool } from '../spool.js';
import { isJob, type Jobs, type JobsOptions, type Order, type Started } from './jobs.js';

/** Counts as a local run does: each segment once for every model. */
export function progressOf({ generated, reduced, rate, secondsLeft }: ServedStatus): Progress {
  const sum = (field: 'done' | 'total') =>
    (generated.length > 0 ? generated : [reduced]).reduce((all, count) => all + count[field], 0);
  return { done: sum('done'), total: sum('total'), rate, secondsLeft };
}

export class ServerJobs extends KarumClient implements Jobs {
  constructor(
    private readonly server: string,
    private readonly options: JobsOptions,
  ) {
    const { token, signal, onNotice } = options;
    super(server, { token, signal, onOutage: (reason) => onNotice?.(`${reason.replace(/\.$/, '')}. Trying again.`) });
  }

  async start({ input, memory, glossary, models, reverseModel, adapter, options }: Order): Promise<Started> {
    const { device = 'auto', threads, onNotice } = this.options;
    if (adapter !== undefined)
      throw new InputError("A server takes no --adapter. Name it in one of the server's manifests.");
    if (device !== 'auto' || threads !== undefined) onNotice?.('The server chooses its own device and threads.');
    // A wrong address or token shows before any file is sent.
    await this.models();
    const uploads: string[] = [];
    const send = async (file?: JobInput) => {
      if (file === undefined) return undefined;
      const incoming = incomingFile(file);
      uploads.push((await this.upload(incoming.name, () => incoming.bytes())).id);
      return uploads.at(-1);
    };
    try {
      const files = {
        file: await send(input),
        memory: isJob(memory) ? memory.job : await send(memory),
        glossary: await send(glossary),
      };
      const { job, created } = await this.submit({ ...options, ...files, models, reverseModel });
      return { job: job.id, name: job.name, resumed: !created, device: this.server };
    } finally {
      // One that is left behind expires.
      for (const id of uploads) await this.deleteUpload(id).catch(() => {});
    }
  }

  async finish(id: string): Promise<Report> {
    const { onProgress, onNotice } = this.options;
    let [waiting, isGenerating] = ['', false];
    const onStatus = (status: ServedStatus) => {
      if (status.waiting && status.waiting !== waiting) onNotice?.(`Waiting. ${status.waiting}`);
      waiting = status.waiting ?? waiting;
      const progress = progressOf(status);
      if (isGenerating || progress.done < progress.total) onProgress?.(progress);
      isGenerating = progress.done < progress.total;
    };
    return reportOf(await this.watch(id, onStatus));
  }

  async write(id: string, target: OutputOptions, shape: OutputShape) {
    await this.save(id, target, shape);
    if (shape.format !== 'csv' && shape.format !== 'tsv') return { guardedCells: 0 };
    return this.resultsSummary(id, shape);
  }

  private async save(id: string, target: OutputOptions, shape: OutputShape): Promise<void> {
    if (!(await isPipe(target.path ?? '-'))) return this.results(id, shape, (bytes) => writeBytes(bytes, target));
    // What has gone into a pipe cannot be taken back if the download must start again.
    const spool = new Spool();
    try {
      const copy = await spool.newPath();
      await this.results(id, shape, (bytes) => writeFile(copy, bytes));
      await writeBytes(createReadStream(copy), target);
    } finally {
      spool.remove();
    }
  }
}
