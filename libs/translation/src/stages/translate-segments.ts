// Gets a model's draws for segments without letting it lose or change what must be carried through.
import type { Draw, GenerateRequest, Generator, Outcome } from '#schemas';
import { asItIs, keepsStandIns, type ModelInput, type Preset, splitAtStandIns, type Terms } from '#text';
import { type Attempt, attemptsAt } from './attempts.js';

export interface SegmentsRequest extends GenerateRequest {
  prepare?: Preset['prepare'];
  terms?: Terms;
}

const hasLetters = (text: string) => /\p{L}/u.test(text);
const copyOf = (text: string): Draw => ({ text, logProb: 0, tokens: 1, from: 'source' });

/** The stretches of text around a source's stand-ins. Those at even indices with letters are to be translated. */
const stretchesOf = ({ text, standIns }: ModelInput) =>
  standIns.length > 0 ? splitAtStandIns(text, standIns) : [text];
const isTranslated = (stretch: string, index: number) => index % 2 === 0 && hasLetters(stretch);

/** The marks that follow a stand-in, such as a comma, stay as they are. */
const edges = /^([\s\p{Po}\p{Pe}]*)(.*?)([\s\p{Ps}]*)$/su;

/** Translates the stretches between a source's stand-ins, and joins the first draws of each, then the second, and so on. */
function joinStretches(input: ModelInput, outcomes: Map<string, Outcome>): Outcome {
  const pools: Draw[][] = [];
  for (const [index, stretch] of stretchesOf(input).entries()) {
    const [, before, text, after] = edges.exec(stretch)!;
    const outcome = isTranslated(stretch, index) ? outcomes.get(text)! : { draws: [] };
    if ('error' in outcome) return outcome;
    const draws = outcome.draws.filter((draw) => draw.text !== '' && keepsStandIns(draw.text, text, []));
    // A model ends even half a sentence with a full stop.
    const unstopped = (draw: Draw) => (/\p{STerm}$/u.test(text) ? draw.text : draw.text.replace(/[.。]$/, ''));
    const fitted = draws.map((draw) => ({ ...draw, text: before + unstopped(draw) + after }));
    pools.push(fitted.length > 0 ? fitted : [{ ...copyOf(stretch), tokens: 0 }]);
  }
  const draws = Array.from({ length: Math.max(...pools.map(({ length }) => length)) }, (_, rank): Draw => {
    const parts = pools.map((pool) => pool[rank % pool.length]);
    const sum = (key: 'logProb' | 'tokens') => parts.reduce((total, part) => total + part[key], 0);
    const stopped = parts.find((part) => part.stopped)?.stopped;
    return {
      text: parts.map(({ text }) => text).join(''),
      logProb: sum('logProb'),
      tokens: Math.max(1, sum('tokens')),
      from: (parts.find(({ tokens }) => tokens > 0) ?? parts[0]).from,
      ...(stopped && { stopped }),
    };
  });
  return { draws };
}

/** Without the draws that lack a term, or lose or double a stand-in. Undefined if no sound one is left. */
function withAllKept(outcome: Outcome, { input: { text, standIns }, hasTerms }: Attempt): Outcome | undefined {
  if ('error' in outcome) return outcome;
  const draws = outcome.draws.filter(
    (draw) => hasTerms(draw.text) && (standIns.length === 0 || keepsStandIns(draw.text, text, standIns)),
  );
  const isUntouched = draws.length === outcome.draws.length && standIns.length === 0;
  return isUntouched || draws.some(({ stopped }) => !stopped) ? { draws } : undefined;
}

/** Makes each segment's attempts in turn, until one gives draws that keep everything. It gives the last that was made. */
async function tryInTurn(generator: Generator, request: GenerateRequest, attempts: Attempt[][]) {
  const made = attempts.map(([first]): Attempt & { kept?: Outcome } => first);
  for (let turn = 0; ; turn++) {
    const open = [...made.keys()].filter((i) => !made[i].kept && turn < attempts[i].length);
    if (open.length === 0) return made;
    for (const i of open) made[i] = attempts[i][turn];
    const asked = open.filter(
      (i) => made[i].input.standIns.length === 0 || stretchesOf(made[i].input).some(isTranslated),
    );
    const sources = asked.map((i) => made[i].input.text);
    const outcomes = await generator.generate({ ...request, sources, onSource: (i) => request.onSource?.(asked[i]) });
    asked.forEach((index, i) => (made[index].kept = withAllKept(outcomes[i], made[index])));
  }
}

/** One outcome for each segment. Its draws have stand-ins still, so that tidying cannot touch what they stand for. */
export async function translateSegments(generator: Generator, { prepare, terms, ...given }: SegmentsRequest) {
  if (!prepare && !terms) return generator.generate(given);
  const request = { ...given, banUnknown: true };
  const inputs =
    (await prepare?.(request.sources, (words) => generator.roundTrip(words))) ?? request.sources.map(asItIs);
  const made = await tryInTurn(
    generator,
    request,
    inputs.map((input) => attemptsAt(input, terms)),
  );

  const stretches = made.flatMap(({ input, kept }) => (kept ? [] : stretchesOf(input).filter(isTranslated)));
  const texts = [...new Set(stretches.map((stretch) => edges.exec(stretch)![2]))];
  const second = texts.length > 0 ? await generator.generate({ ...request, sources: texts, onSource: undefined }) : [];
  const around = new Map(texts.map((text, i) => [text, second[i]]));

  return made.map(({ input, kept }): Outcome => {
    const outcome = kept ?? joinStretches(input, around);
    if ('error' in outcome) return outcome;
    const { standIns, capitals, unreadable } = input;
    const draws = capitals ? outcome.draws.map((draw) => ({ ...draw, text: draw.text.toUpperCase() })) : outcome.draws;
    return { draws, ...(standIns.length > 0 && { standIns }), ...(unreadable && { unreadable }) };
  });
}
