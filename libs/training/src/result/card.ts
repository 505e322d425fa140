import { basename, isAbsolute } from 'node:path';
import type { TrainingReport, TrainingSettings } from '#schemas';
import type { Preparation } from '../objects.js';
import { mainTask } from '../settings.js';

/** A user's text as a cell of a Markdown table. */
const cell = (text: string) => text.replace(/\s+/g, ' ').replace(/[\\`*_[\]<>|]/g, '\\$&');

const table = ([header, ...rows]: (string | number)[][]) =>
  [header, header.map(() => '---'), ...rows].map((row) => `| ${row.join(' | ')} |`).join('\n');

/** The model card. It is passed on with the model, so it names no folder of this machine. */
export function modelCard(
  settings: TrainingSettings,
  plan: Preparation,
  report: Omit<TrainingReport, 'files'>,
): string {
  const { base } = settings;
  const pinned = 'pinned' in base ? base.pinned : undefined;
  const baseName = pinned && (isAbsolute(pinned.id) || pinned.id.includes('://') ? basename(pinned.id) : pinned.id);
  const { preset, prefix } = mainTask(settings);
  const stages = plan.stages.map(({ steps, lora, loraRank, learningRate, schedule, dropout, labelSmoothing }, i) => {
    return [
      i + 1,
      lora ? `LoRA, rank ${loraRank}` : 'All',
      steps,
      `${learningRate}, ${schedule}`,
      dropout,
      labelSmoothing,
    ];
  });
  const files = plan.stages.flatMap(({ data }, i) =>
    data.map(({ name, used, heldOut, tooLong, unwritable, empty }) => [
      i + 1,
      cell(basename(name)),
      used,
      heldOut,
      tooLong,
      unwritable,
      empty,
    ]),
  );
  const judged =
    report.score === undefined
      ? 'It was not validated.'
      : `With beam search it scores ${report.score.toFixed(2)}, as sqrt(BLEU × chrF++), on ${plan.validationPairs} held-out pairs. ` +
        'The checkpoint was chosen by that score, so expect a little less on other text.';
  return `---
library_name: ${report.isAdapter ? 'peft' : 'transformers'}
pipeline_tag: translation
${pinned?.revision ? `base_model: ${pinned.id}\n` : ''}---

# A translation ${report.isAdapter ? 'adapter' : 'model'}

Trained with Karum ${baseName ? `from ${cell(baseName)}, whose licence applies` : 'from random weights'}, with seed ${settings.seed}. These are the weights of step ${report.step}. ${judged}

\`karum translate FILE --model FOLDER\` needs nothing else. Another program must give it ${prefix ? `the prompt ${cell(JSON.stringify(prefix))}` : 'no prompt'}, and sources as \`karum normalize --preset ${preset}\` writes them.

${table([['Stage', 'Weights trained', 'Steps planned', 'Learning rate', 'Dropout', 'Label smoothing'], ...stages])}

${table([['Stage', 'File', 'Rows used', 'Held out', 'Too long', 'Target not writable', 'Empty'], ...files])}

![The loss and the validation score](curves.svg)
`;
}
