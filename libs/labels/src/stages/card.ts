import { type Counts, type Filters, type Reason, reasons } from '../pseudo/filters.js';
import { type Origin, origins, type Provenance } from '../records.js';
import type { SetFormat, Split } from './folder.js';

/** What a staged set holds and how it was made. */
export interface StagesReport {
  splits: { split: Split; pairs: Record<Origin, number> }[];
  /** What became of each kind of input. */
  counts: Record<'human' | 'runs' | 'generated', Counts>;
  provenances: Provenance[];
  settings: { format: SetFormat; preset: string; seed: number; validation: number; filters: Filters };
}

export function splitRows(report: StagesReport): string[][] {
  const rows = report.splits.map(({ split, pairs }) => [split, ...origins.map((origin) => String(pairs[origin]))]);
  return [['Split', ...origins], ...rows];
}

/** How many pairs were read, removed by each filter and kept, with a column for each input. */
export function countRows(counts: Record<string, Counts>): string[][] {
  const row = (label: string, of: (own: Counts) => number) => [label, ...Object.values(counts).map(of).map(String)];
  return [
    ['Pairs', ...Object.keys(counts)],
    row('Read', ({ read }) => read),
    ...Object.entries(reasons).map(([reason, why]) => row(`Removed: ${why}`, (own) => own.removed[reason as Reason])),
    row('Kept', ({ kept }) => kept),
  ];
}

/** Names are the user's text, and must not end a cell or be read as markup. */
const escaped = (text: string) => text.replace(/\s+/g, ' ').replace(/[\\`*_[\]<>|&]/g, '\\$&');

function table([header, ...rows]: string[][]): string {
  return [header, header.map(() => '---'), ...rows].map((row) => `| ${row.map(escaped).join(' | ')} |`).join('\n');
}

function modelSection({ provenances, settings }: StagesReport): string {
  const rows = provenances.map(({ job, models, recipe }) => [job, models || 'not recorded', recipe || 'not recorded']);
  return `## Pseudo-labels

The pairs with the origin \`model\` were made by a model. No person has checked them, and they are not fit to score against.

${table([['Job', 'Models', 'Recipe'], ...rows])}

Filters: \`${JSON.stringify(settings.filters)}\`

`;
}

/** A Hugging Face data card. Its header tells \`load_dataset\` which file is which split. */
export function dataCard(report: StagesReport): string {
  const { format, preset, seed, validation } = report.settings;
  const hasModel = report.provenances.length > 0;
  const isMachineMade = hasModel || report.counts.generated.kept > 0;
  return `---
task_categories: [translation]
annotations_creators: [found${isMachineMade ? ', machine-generated' : ''}]
configs:
  - config_name: default
    data_files:
${report.splits.map(({ split }) => `      - { split: ${split}, path: ${split}.${format} }`).join('\n')}
---

# Staged training set

Stage 1 has every pair, stage 2 the human pairs, and stage 3 the in-domain human pairs. Texts are in the notation of the
\`${preset}\` preset. The licences of the inputs apply.

${table(splitRows(report))}

| Origin | Made by |
| --- | --- |
| human | A person: a translation that was given, or a correction of a model's |
| model | A model, as a pseudo-label. Only these have a confidence of their own; the others have 1 |
| synthetic | A program, from a template with random names and numbers |
| variant | A program, from a human pair whose names and numbers it swapped |

${hasModel ? modelSection(report) : ''}## Filters

The validation set is a share of ${validation} of the in-domain tablets, drawn with the seed ${seed}. Pairs that overlap it
or an excluded set, by tablet or by text, are in no stage.

${table(countRows(report.counts))}`;
}
