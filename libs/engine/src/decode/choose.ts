import { blocksOf, buildDrawing, buildRanking, type ChoiceOptions, type Graph } from '#model';
import { type Ask, type Choice, drawWithCutOffs, hasCutOffs } from '#search';
import { tensor } from '../runtime/session.js';
import type { Step } from './decoder.js';
import type { Network } from './network.js';
import { type Penalties, Views } from './views.js';

type Best = Extract<Ask, { type: 'best' }>;
type Draw = Extract<Ask, { type: 'draw' }>;

const firstListLength = 8;
/** Choosing among fewer scores than this takes the CPU less time than two changes of thread. */
const briefScores = 200_000;

/** Answers searches' asks from one step's log-probabilities, which stay where they are. */
export class Chooser {
  constructor(
    private readonly network: Network,
    private readonly penalties: Penalties,
  ) {}

  async answer(asks: Ask[], step: Step): Promise<Choice[][]> {
    const kinds = asks.map((ask) => (ask.type === 'best' ? 0 : hasCutOffs(ask.options) ? 1 : 2));
    const [best, cut, free] = [0, 1, 2].map((kind) => asks.filter((_, i) => kinds[i] === kind));
    const k = (best as Best[]).reduce((most, ask) => Math.max(most, ask.k), 0);
    const answers = [
      await this.rank(best, step, k, false),
      await this.drawFromBest(cut as Draw[], step, firstListLength),
      await this.draw(free as Draw[], step),
    ];
    const next = [0, 0, 0];
    return kinds.map((kind) => answers[kind][next[kind]++]);
  }

  private async rank(asks: Ask[], step: Step, wanted: number, tempered: boolean): Promise<Choice[][]> {
    if (asks.length === 0) return [];
    const { vocabSize } = this.network.config;
    const k = Math.min(wanted, vocabSize);
    const views = new Views(asks, step, this.penalties, tempered);
    const dims = [views.count, k];
    const tokens = new Int32Array(views.count * k);
    const [scores, logProbs] = [0, 1].map(() => new Float32Array(tokens.length));
    const count = (n: number) => tensor(BigInt64Array.of(BigInt(n)));
    const view = tensor(
      new Int32Array(views.count).map((_, i) => i),
      [views.count, 1],
    );
    const session = await this.session(buildRanking, views, tempered);
    await session.run(
      { ...views.inputs, view, k: count(k), topBlocks: count(Math.min(k, blocksOf(vocabSize).count)) },
      { tokens: tensor(tokens, dims), scores: tensor(scores, dims), chosenLogProbs: tensor(logProbs, dims) },
      this.isBrief(views),
    );
    return asks.map((_, ask) => {
      const choices: Choice[] = [];
      for (let i = views.of[ask] * k; choices.length < k; i++)
        choices.push({ token: tokens[i], logProb: logProbs[i], score: scores[i] });
      return choices;
    });
  }

  /** Cut-offs leave few tokens, so these draws are made from a short list, and from a longer one if that falls short. */
  private async drawFromBest(asks: Draw[], step: Step, length: number): Promise<Choice[][]> {
    if (asks.length === 0) return [];
    const k = asks.reduce((most, { options }) => Math.max(most, options.topK ?? 0), length);
    const complete = k >= this.network.config.vocabSize;
    const lists = await this.rank(asks, step, k, true);
    const drawn = asks.map(({ options, uniforms }, i) => drawWithCutOffs(lists[i], options, uniforms[0], complete));
    const later = await this.drawFromBest(
      asks.filter((_, i) => !drawn[i]),
      step,
      8 * k,
    );
    let next = 0;
    return drawn.map((choice) => (choice ? [choice] : later[next++]));
  }

  private async draw(asks: Draw[], step: Step): Promise<Choice[][]> {
    if (asks.length === 0) return [];
    const views = new Views(asks, step, this.penalties, true);
    const dims = [asks.length, 1];
    const tokens = new Int32Array(asks.length);
    const logProbs = new Float32Array(asks.length);
    const uniforms = new Float32Array(2 * asks.length);
    asks.forEach((ask, i) => {
      uniforms[2 * i] = ask.uniforms[0];
      uniforms[2 * i + 1] = ask.uniforms[1];
    });
    const session = await this.session(buildDrawing, views, true);
    await session.run(
      { ...views.inputs, view: tensor(views.of, dims), uniforms: tensor(uniforms, [asks.length, 2]) },
      { tokens: tensor(tokens, dims), chosenLogProbs: tensor(logProbs, dims) },
      this.isBrief(views),
    );
    return asks.map((_, i) => [{ token: tokens[i], logProb: logProbs[i], score: logProbs[i] }]);
  }

  private isBrief(views: Views): boolean {
    return !this.network.device.addProvider && views.count * this.network.config.vocabSize < briefScores;
  }

  private session(build: (options: ChoiceOptions) => Graph, { penalised }: Views, tempered: boolean) {
    const { vocabSize } = this.network.config;
    return this.network.helper(`${build.name} ${penalised} ${tempered}`, () =>
      build({ vocabSize, penalised, tempered }),
    );
  }
}
