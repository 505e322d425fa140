import { Readable } from 'node:stream';
import { EventSourceParserStream } from 'eventsource-parser/stream';
import { isUnderWay } from '#jobs';
import type { AnyRequestInput, AnyStatus, JobList, JobRequestInput, ListQuery, ModelList, ResultRow } from '#schemas';
import type { ResultsQuery, RowPage, RowsQuery, ServedStatus, Upload } from '#schemas';
import type { Histogram, LabelsQuery, Preview, ScoredPool, SegmentPlace, ServerInfo } from '#schemas';
import type { Changes, CorrectedRow, CorrectionHistory, SegmentPage, SegmentsQuery } from '#schemas';
import type { Comparison, DifferencePage, DifferencesQuery, JobTrainingInput, ServedTraining } from '#schemas';
import type { Utility } from '#mbr';
import type { RowRange } from '#review';
import { type Call, type ClientOptions, Connection } from './connection.js';

const jobPath = (id: string, action = '') => `jobs/${encodeURIComponent(id)}${action && `/${action}`}`;
const segmentPath = (id: string, { position, segment }: SegmentPlace, action: string) =>
  jobPath(id, `rows/${position}/segments/${segment}/${action}`);

type Save<T> = (bytes: Readable) => Promise<T>;

function post(body: object, headers?: Call['headers']): Call {
  return { method: 'POST', body: JSON.stringify(body), headers: { 'content-type': 'application/json', ...headers } };
}

async function submitted<S>(answer: Response): Promise<{ job: S; created: boolean }> {
  return { job: (await answer.json()) as S, created: answer.status === 201 };
}

/** The HTTP API of a Karum server. Each call waits out a restart of a server that has answered before. */
export class KarumClient {
  private readonly connection: Connection;

  constructor(address: string, options: ClientOptions = {}) {
    this.connection = new Connection(address, options);
  }

  info(): Promise<ServerInfo> {
    return this.json('server');
  }

  async models(): Promise<ModelList['models']> {
    return (await this.json<ModelList>('models')).models;
  }

  /** `name` gives the format. `open` is called again if the upload must be repeated. */
  upload(name: string, open: () => RequestInit['body']): Promise<Upload> {
    const send = () => this.connection.send('files', { method: 'POST', query: { name }, body: open() });
    return this.connection.patiently(async () => (await (await send()).json()) as Upload);
  }

  /** A job keeps its own copy, so an upload can go as soon as its jobs are submitted. */
  deleteUpload(id: string): Promise<void> {
    return this.call(`files/${encodeURIComponent(id)}`, { method: 'DELETE' }, () => {});
  }

  submit<S extends AnyStatus = ServedStatus>(
    request: AnyRequestInput,
    idempotencyKey?: string,
  ): Promise<{ job: S; created: boolean }> {
    const call = post(request, idempotencyKey === undefined ? {} : { 'idempotency-key': idempotencyKey });
    return this.call('jobs', call, submitted<S>);
  }

  /** Submits a training on a finished job's corrections and, with `minConfidence`, its confident pairs. */
  train(id: string, request: JobTrainingInput): Promise<{ job: ServedTraining; created: boolean }> {
    return this.call(jobPath(id, 'train'), post(request), submitted<ServedTraining>);
  }

  /** The input's columns and first rows, as the job would read them. */
  preview(request: JobRequestInput): Promise<Preview> {
    return this.json('jobs/preview', post(request));
  }

  /** Newest first. */
  list(query: Partial<ListQuery> = {}): Promise<JobList> {
    return this.json('jobs', { query });
  }

  /** It has the `report` once the job is done. */
  status<S extends AnyStatus = ServedStatus>(id: string): Promise<S> {
    return this.json(jobPath(id));
  }

  /** Follows a job until it has ended, and gives its last status. */
  async watch<S extends AnyStatus = ServedStatus>(id: string, onStatus?: (status: S) => void): Promise<S> {
    const follow = async ({ body }: Response) => {
      const events = body!.pipeThrough(new TextDecoderStream()).pipeThrough(new EventSourceParserStream());
      for await (const { data } of events) {
        const status = JSON.parse(data) as S;
        onStatus?.(status);
        if (!isUnderWay(status)) return status;
      }
      return undefined;
    };
    for (;;) {
      const last = await this.call(jobPath(id, 'events'), {}, follow);
      if (last) return last;
    }
  }

  page(id: string, query: Partial<RowsQuery> = {}): Promise<RowPage> {
    return this.json(jobPath(id, 'rows'), { query });
  }

  /** The rows that are ready, with their segments, in order and a page at a time. */
  async *rows(id: string, { offset = 0, limit = Infinity, candidates }: RowRange = {}): AsyncGenerator<ResultRow[]> {
    for (const end = offset + limit; offset < end;) {
      const { rows, ready } = await this.page(id, { offset, limit: Math.min(end - offset, 1000), candidates });
      if (rows.length === 0) return;
      yield rows;
      offset += rows.length;
      if (offset >= ready) return;
    }
  }

  /** Hands the bytes of the output file to `save`, which is called again if the download breaks off. */
  results<T>(id: string, query: Partial<ResultsQuery>, save: Save<T>): Promise<T> {
    return this.download(jobPath(id, 'results'), { query }, save);
  }

  /** How many cells of that download are given an apostrophe. */
  resultsSummary(id: string, query: Partial<ResultsQuery>): Promise<{ guardedCells: number }> {
    return this.json(jobPath(id, 'results/summary'), { query });
  }

  /** A segment's candidates with their pairwise scores. */
  pool(id: string, place: SegmentPlace): Promise<ScoredPool> {
    return this.json(segmentPath(id, place, 'pool'));
  }

  /** A page of segments for review, each with its version and its neighbours. */
  segments(id: string, query: Partial<SegmentsQuery> = {}): Promise<SegmentPage> {
    return this.json(jobPath(id, 'segments'), { query });
  }

  /** With `replaces`, it is refused with 409 unless the segment still has that version. */
  correct(id: string, place: SegmentPlace, translation: string, replaces?: number): Promise<CorrectedRow> {
    return this.json(segmentPath(id, place, 'correction'), { ...post({ translation, replaces }), method: 'PUT' });
  }

  withdrawCorrection(id: string, place: SegmentPlace, replaces?: number): Promise<CorrectedRow> {
    return this.json(segmentPath(id, place, 'correction'), { method: 'DELETE', query: { replaces } });
  }

  history(id: string, place: SegmentPlace): Promise<CorrectionHistory> {
    return this.json(segmentPath(id, place, 'history'));
  }

  /** A number that rises whenever anyone corrects a segment of the job. */
  changes(id: string): Promise<Changes> {
    return this.json(jobPath(id, 'changes'));
  }

  histogram(id: string): Promise<Histogram> {
    return this.json(jobPath(id, 'histogram'));
  }

  /** Like `results`, for the pairs that `karum label` would write. */
  labels<T>(id: string, query: Partial<LabelsQuery>, save: Save<T>): Promise<T> {
    return this.download(jobPath(id, 'labels'), { query }, save);
  }

  /** Like `results`, for one file of a finished training's model. */
  modelFile<T>(id: string, file: string, save: Save<T>): Promise<T> {
    return this.download(jobPath(id, `model/${encodeURIComponent(file)}`), {}, save);
  }

  /** Compares two finished jobs on the same texts. In the answer, `id` is the first and `other` the second. */
  compare(id: string, other: string): Promise<Comparison> {
    return this.json(jobPath(id, 'comparison'), { query: { with: other } });
  }

  /** A page of the segments that the two jobs translated differently. */
  differences(id: string, other: string, query: Partial<Omit<DifferencesQuery, 'with'>> = {}): Promise<DifferencePage> {
    return this.json(jobPath(id, 'differences'), { query: { ...query, with: other } });
  }

  cancel(id: string): Promise<ServedStatus> {
    return this.json(jobPath(id, 'cancel'), { method: 'POST' });
  }

  /** Resumes a cancelled or failed job, or translates a finished one's failed rows again. */
  retry(id: string): Promise<ServedStatus> {
    return this.json(jobPath(id, 'retry'), { method: 'POST' });
  }

  /** Chooses again from a finished job's pools. */
  select(id: string, utility: Utility): Promise<ServedStatus> {
    return this.json(jobPath(id, 'select'), post({ utility }));
  }

  delete(id: string): Promise<void> {
    return this.call(jobPath(id), { method: 'DELETE' }, () => {});
  }

  private download<T>(path: string, call: Call, save: Save<T>): Promise<T> {
    return this.call(path, call, ({ body }) => save(Readable.from(body!, { objectMode: false })));
  }

  private json<T>(path: string, call: Call = {}): Promise<T> {
    return this.call(path, call, (response) => response.json() as Promise<T>);
  }

  private call<T>(path: string, call: Call, read: (response: Response) => T | Promise<T>): Promise<T> {
    return this.connection.patiently(async () => read(await this.connection.send(path, call)));
  }
}
