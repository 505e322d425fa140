// Every option that more than one command takes, or a request too. This lib imports nothing, so `--help` stays quick.
import type { Options } from './option.js';

// prettier-ignore
/** How a table is read. */
export const readOptions = {
  textColumn: { type: 'column', help: 'the column of texts, or a field in one, as in translation.en', label: 'Text column' },
  idColumn: { type: 'column', help: 'the column of ids', label: 'Id column' },
  sheet: { type: 'sheet', help: 'the sheet of a workbook to read', label: 'Sheet' },
  header: { type: 'off', help: 'the first row is data too; the columns are then 1, 2 and so on', label: 'The first row is not a header' },
  quotes: { type: 'off', help: 'quotation marks in CSV or TSV are part of the text', label: 'Quotation marks are part of the text' },
} as const satisfies Options;

// prettier-ignore
/** How a job reads its input. */
export const columnOptions = {
  ...readOptions,
  referenceColumn: { type: 'column', help: 'a column of human translations to score the run against', label: 'Translations to score against' },
  keepColumns: { type: 'on', default: false, help: "carry the source and the input's other columns to the output", label: 'Keep the other columns in downloads' },
} as const satisfies Options;

// prettier-ignore
export const languageOptions = {
  from: { type: 'language', value: 'code', help: "the source language, such as en or the model's own eng_Latn" },
  to: { type: 'language', value: 'code', help: 'the target language, such as de or zh-Hant' },
} as const satisfies Options;

/** What a user chooses about a translation besides its input, models and memory. Each overrides the manifests. */
export const jobOptions = {
  ...columnOptions,
  ...languageOptions,
  preset: { type: 'preset', help: 'plain, raw, akkadian, akkadian-starter, chinese or nahuatl' },
  prefix: { type: 'prompt', value: 'text', help: 'the prompt that goes before each source' },
  recipe: {
    type: 'recipe',
    value: 'name|file',
    help: 'a built-in recipe, such as greedy, beam or deep-past, or a JSON file (default: mbr)',
  },
  utility: { type: 'utility', help: "a utility, or a mix such as chrf=0.5,bleu=0.5, in place of the recipe's" },
  precision: { type: 'precision', help: "int8, float32, bfloat16 or float16 (default: the device's best)" },
  seed: { type: 'integer', default: 0, help: 'the seed of the samples' },
  split: {
    type: 'text',
    value: 'when',
    choices: ['auto', 'never'],
    default: 'auto',
    help: 'auto splits rows into segments; never keeps them whole',
  },
  segmentBytes: {
    type: 'integer',
    min: 16,
    help: "the most bytes in a segment (default: the manifest's or the preset's)",
  },
} as const satisfies Options;

// prettier-ignore
/** Where a job runs. None of it is part of the job's identity. */
export const deviceOptions = {
  device: { type: 'text', choices: ['auto', 'cpu', 'cuda', 'webgpu'], default: 'auto', help: 'auto, cpu, cuda or webgpu' },
  threads: { type: 'integer', min: 1, max: 1024, help: 'CPU threads (default: all)' },
} as const satisfies Options;

// prettier-ignore
export const outputOptions = {
  output: { type: 'text', value: 'file', short: 'o', help: 'where to write (default: standard output, one text a line)' },
  format: { type: 'text', help: 'csv, tsv, jsonl, txt, xlsx, parquet or submission (default: from the extension)' },
} as const satisfies Options;

const { preset, prefix, precision } = jobOptions;

/** How a model is asked outside a job. */
export const modelOptions = { ...languageOptions, preset, prefix, precision } as const satisfies Options;

// prettier-ignore
/** Which rated pairs are kept. */
export const filterOptions = {
  minConfidence: { type: 'number', value: 'x', max: 1, help: 'write only the pairs with at least this confidence, from 0 to 1' },
  keep: { type: 'number', value: 'share', max: 1, help: 'write only the most confident share of them, from 0 to 1' },
} as const satisfies Options;

/** What is written of a job, which is no part of its identity. */
export const resultOptions = {
  nBest: { type: 'integer', min: 1, help: "write each segment's best candidates, ranked by utility" },
} as const satisfies Options;

// prettier-ignore
export const serverOptions = {
  server: { type: 'text', value: 'url', help: 'a Karum server, in place of KARUM_STORE; its token is in KARUM_API_TOKEN' },
} as const satisfies Options;

// prettier-ignore
export const serveOptions = {
  host: { type: 'text', value: 'address', help: 'where to listen; beyond loopback the API needs KARUM_API_TOKEN (default: 127.0.0.1)' },
  port: { type: 'integer', max: 65_535, help: 'the port (default: 8080 for the API, any free one for the others)' },
  precision: { type: 'precision', help: 'for jobs that name none (default: the best of the device that runs the job)' },
  maxFileBytes: { type: 'integer', min: 1, help: 'the largest input, unzipped (default: 500000000)' },
  ...deviceOptions,
} as const satisfies Options;
