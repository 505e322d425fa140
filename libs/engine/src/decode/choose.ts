import { blockSizeOf, buildDrawing, buildRanking, type ChoiceOptions } from '#network';
import { column, type Graph, tensor, type Tensor } from '#onnx';
import { type Ask, type Choice, drawWithCutOffs, hasCutOffs, randomFor } from '#search';
import type { Step } from './decoder.js';
import type { Network } from './network.js';
import { Scores } from './scores.js';
import { isPenalised, type Penalties, type View, viewInputs, type Views, viewsOf } from './views.js';

type Best = Extract<Ask, { type: 'best' }>;
type Draw = Extract<Ask, { type: 'draw' }>;

const firstListLength = 8;

/** Answers searches' asks from one step's logits, which stay where they are. */
export class Chooser {
  /** Whether a choice may skip tiles. What is known of a tile no longer holds once some of its tokens are penalised. */
  private readonly skips: boolean;

  private readonly penalties: Penalties;
  /** Reads whole rows, with the banned tokens ruled out. */
  private readonly banning: Chooser = this;

  constructor(
    private readonly network: Network,
    private readonly all: Penalties,
    bans = false,
  ) {
    this.penalties = bans ? all : { ...all, banned: undefined };
    if (all.banned && !bans) this.banning = new Chooser(network, all, true);
    this.skips = network.tiles.count > 1 && !isPenalised(this.penalties);
  }

  /** An ask gets no choices if one of its row's logits is not finite. */
  async answer(asks: Ask[], step: Step): Promise<Choice[][]> {
    const [rows] = step.decoded.dims;
    const size = Math.ceil(rows / Math.ceil(rows / Math.min(rows, this.network.tiles.rows)));
    // For each run of rows: the places of the asks for best tokens, for draws with cut-offs, and for free draws.
    const runs = Array.from({ length: Math.ceil(rows / size) }, (): number[][] => [[], [], []]);
    asks.forEach((ask, i) => {
      runs[Math.floor(ask.prefix.row / size)][ask.type === 'best' ? 0 : hasCutOffs(ask.options) ? 1 : 2].push(i);
    });
    const answers = Array<Choice[]>(asks.length);
    for (const [n, kinds] of runs.entries()) {
      const [best, cut, free] = kinds.map((places) => places.map((i) => asks[i])) as [Best[], Draw[], Draw[]];
      const drawn = viewsOf(free, rows);
      const count = Math.min(size, rows - n * size);
      const scores = await Scores.of(this.network, step, n * size, count, this.skips ? drawn.views : []);
      const k = best.reduce((most, ask) => Math.max(most, ask.k), 0);
      const chosen = [
        await this.rank(viewsOf(best, rows), scores, k, false),
        await this.banning.drawFromBest(cut, scores, rows, firstListLength),
        await this.draw(free, drawn, scores),
      ];
      // A banned token seldom comes up, so only the asks that met one pay for ruling it out.
      const { banned } = this.all;
      if (banned) {
        const ranked = [...best.keys()].filter((i) =>
          chosen[0][i].some(({ token }, rank) => rank < best[i].k && banned.has(token)),
        );
        const lists = await this.banning.rank(
          viewsOf(
            ranked.map((i) => best[i]),
            rows,
          ),
          scores,
          k,
          false,
        );
        ranked.forEach((i, j) => (chosen[0][i] = lists[j]));
        const failed = [...free.keys()].filter((i) => banned.has(chosen[2][i][0].token));
        const again = failed.map((i): Draw => {
          const random = randomFor(free[i].uniforms);
          return { ...free[i], uniforms: [random(0, 0), random(0, 1)] };
        });
        const draws = await this.banning.draw(again, viewsOf(again, rows), scores);
        failed.forEach((i, j) => (chosen[2][i] = draws[j]));
      }
      kinds.forEach((places, kind) =>
        places.forEach((i, j) => {
          answers[i] = Number.isFinite(scores.normaliser(asks[i].prefix.row)) ? chosen[kind][j] : [];
        }),
      );
    }
    return answers;
  }

  private async rank({ views, of }: Views, scores: Scores, wanted: number, tempered: boolean): Promise<Choice[][]> {
    if (views.length === 0) return [];
    const k = Math.min(wanted, this.network.config.vocabSize);
    // Tempered scores are normalised over their view, which must then be whole.
    if (this.skips && !tempered) for (const view of views) view.tiles = scores.bestTiles(view.row, k);
    const options = this.optionsFor(views, tempered);
    const blocks = Math.ceil((options.tileSize * options.tilesInView) / options.blockSize);
    const count = (n: number) => tensor(BigInt64Array.of(BigInt(n)));
    const each = new Int32Array(views.length).map((_, i) => i);
    const ranked = new Float32Array(views.length * k);
    const choice = await this.run(buildRanking, options, views, scores, each, k, {
      inputs: { k: count(k), topBlocks: count(Math.min(k, blocks)) },
      outputs: { scores: tensor(ranked, [views.length, k]) },
    });
    const lists = views.map(({ row }, view) => {
      const normaliser = tempered ? 0 : scores.normaliser(row);
      const list: Choice[] = [];
      for (let i = view * k; list.length < k; i++) list.push(choice(view, i, ranked[i] - normaliser));
      return list;
    });
    return Array.from(of, (view) => lists[view]);
  }

  /** Cut-offs leave few tokens, so these draws are made from a short list, and from a longer one if that falls short. */
  private async drawFromBest(asks: Draw[], scores: Scores, rows: number, length: number): Promise<Choice[][]> {
    if (asks.length === 0) return [];
    const k = asks.reduce((most, { options }) => Math.max(most, options.topK ?? 0), length);
    const complete = k >= this.network.config.vocabSize;
    const lists = await this.rank(viewsOf(asks, rows), scores, k, true);
    const drawn = asks.map(({ options, uniforms }, i) => drawWithCutOffs(lists[i], options, uniforms[0], complete));
    const undrawn = asks.filter((_, i) => !drawn[i]);
    const later = await this.drawFromBest(undrawn, scores, rows, 8 * k);
    let next = 0;
    return drawn.map((choice) => (choice ? [choice] : later[next++]));
  }

  private async draw(asks: Draw[], { views, of }: Views, scores: Scores): Promise<Choice[][]> {
    if (asks.length === 0) return [];
    const uniforms = new Float32Array(2 * asks.length);
    asks.forEach((ask, i) => {
      uniforms[2 * i] = ask.uniforms[0];
      uniforms[2 * i + 1] = ask.uniforms[1];
    });
    if (this.skips) {
      views = asks.map((_, i) => {
        const { tile, within } = scores.drawTile(of[i], uniforms[2 * i]);
        uniforms[2 * i] = within;
        return { ...views[of[i]], tiles: [tile] };
      });
      of = of.map((_, i) => i);
    }
    const choice = await this.run(buildDrawing, this.optionsFor(views, true), views, scores, of, 1, {
      inputs: { uniforms: tensor(uniforms, [asks.length, 2]) },
    });
    return asks.map((_, i) => [choice(of[i], i)]);
  }

  private optionsFor([{ tiles }]: View[], tempered: boolean): ChoiceOptions {
    const { network } = this;
    return {
      tileSize: network.tiles.size,
      tilesInView: tiles?.length ?? network.tiles.count,
      blockSize: blockSizeOf(network.config.vocabSize),
      penalised: isPenalised(this.penalties),
      tempered,
    };
  }

  /** Chooses `k` tokens from each view named in `from`, and gives the means to read the `i`th of them all. */
  private async run(
    build: (options: ChoiceOptions) => Graph,
    options: ChoiceOptions,
    views: View[],
    scores: Scores,
    from: Int32Array,
    k: number,
    more: Partial<Record<'inputs' | 'outputs', Record<string, Tensor>>>,
  ) {
    const { tileSize, tilesInView } = options;
    const dims = [from.length, k];
    const [tokens, logits] = [new Int32Array(from.length * k), new Float32Array(from.length * k)];
    const session = await this.network.helper(`${build.name} ${JSON.stringify(options)}`, () => build(options));
    await session.run(
      { ...viewInputs(views, scores, this.penalties, options), view: column(from), ...more.inputs },
      { tokens: tensor(tokens, dims), chosenLogits: tensor(logits, dims), ...more.outputs },
      this.network.isBrief((views.length * tilesInView * tileSize) / 700),
    );
    return (view: number, i: number, score?: number): Choice => {
      const { row, tiles } = views[view];
      const token = tiles ? tiles[Math.floor(tokens[i] / tileSize)] * tileSize + (tokens[i] % tileSize) : tokens[i];
      const logProb = logits[i] - scores.normaliser(row);
      return { token, logProb, score: score ?? logProb };
    };
  }
}
