// What the lines under a job's name say: what came of it, and all that could tell it from another of that name.
import type { AnyStatus, ServedStatus, ServedTraining } from '#schemas';
import { count, countOf } from '../shell/parts.js';

type Fact = string | false | undefined;

const lineOf = (facts: Fact[]) => facts.filter(Boolean).join(' · ');

function resultFacts({ report }: ServedStatus): Fact[] {
  if (!report) return [];
  const score = report.scores?.chosen;
  return [
    countOf(report.rows, 'row'),
    ...Object.entries(report.flags).map(([flag, rows]) => rows > 0 && `${count(rows)} ${flag}`),
    score && `BLEU ${score.bleu.toFixed(1)}`,
    score && `chrF++ ${score.chrf.toFixed(1)}`,
  ];
}

function settingFacts({ settings, recipe, utility, report }: ServedStatus): Fact[] {
  const { models, preset, seed, columns } = settings;
  const { from, to } = models.at(0) ?? {};
  const isSelectedAgain = JSON.stringify(utility) !== JSON.stringify(settings.recipe.utility);
  return [
    models.map(({ pinned }) => pinned.name).join(' + ') || 'retrieval',
    to && `${from ?? ''} → ${to}`.trim(),
    recipe ? `recipe ${recipe}` : 'a recipe of its own',
    isSelectedAgain && `utility ${typeof utility === 'string' ? utility : Object.keys(utility).join(' + ')}`,
    `preset ${preset}`,
    seed !== 0 && `seed ${seed}`,
    columns.textColumn && `column ${columns.textColumn}`,
    columns.sheet && `sheet ${columns.sheet}`,
    report?.memory && 'with a memory',
    report?.glossary && `glossary ${report.glossary.name}`,
  ];
}

const trainingFacts = ({ training: { result } }: ServedTraining): Fact[] => [
  'training',
  result?.score !== undefined && `validation score ${result.score.toFixed(1)}`,
  result && `model ${result.model}`,
];

export const factsOf = (job: AnyStatus) =>
  lineOf('training' in job ? trainingFacts(job) : [...resultFacts(job), ...settingFacts(job)]);

export const originOf = ({ id, created }: AnyStatus) =>
  lineOf([new Date(created).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' }), id]);
