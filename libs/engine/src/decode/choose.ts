import { blockSizeOf, buildDrawing, buildLookup, buildRanking } from '#network';
import { column, tensor, type Tensor } from '#onnx';
import { enforceBans, hasCutOffs, meetsBan, sampleWithCutOffs, type ScoredToken, type TokenQuery } from '#search';
import { tuning } from '../schedule/tuning.js';
import type { Step } from './decoder.js';
import { type Distribution, distributionsOf, editInputs } from './distributions.js';
import { Logits } from './logits.js';
import type { Network } from './network.js';

type SampleQuery = Extract<TokenQuery, { type: 'sample' }>;
type GivenQuery = Extract<TokenQuery, { type: 'given' }>;
type Answers = ScoredToken[][];

const kindOf = (query: TokenQuery) =>
  query.type === 'best' ? 0 : query.type === 'given' ? 3 : hasCutOffs(query.options) ? 1 : 2;
const isEdited = ({ processors }: Distribution) => processors.length > 0;

/** Answers searches' queries from one step. A query gets no tokens if one of its row's logits is not finite. */
export function answerQueries(network: Network, queries: TokenQuery[], step: Step): Answers {
  const [rows] = step.decoded.dims;
  const size = Math.ceil(rows / Math.ceil(rows / Math.min(rows, network.tiles.rows)));
  const answers = Array<ScoredToken[]>(queries.length);
  for (let first = 0; first < rows; first += size) {
    const places = [...queries.keys()].filter((i) => Math.floor(queries[i].prefix.row / size) === first / size);
    if (places.length === 0) continue;
    const plainSamples = network.tiles.count > 1 ? places.map((i) => queries[i]).filter((q) => kindOf(q) === 2) : [];
    const tempered = distributionsOf(plainSamples, rows).distributions;
    const count = Math.min(size, rows - first);
    const logits = Logits.of(network, step, first, count, tempered.some(isEdited) ? [] : tempered);
    const chooser = new Chooser(network, logits, rows);
    chooser.choose(places, (i) => queries[i], answers);
    // A banned token seldom comes up, so only the queries that met one pay for ruling it out.
    const again = places.filter((i) => meetsBan(queries[i], answers[i]));
    if (again.length > 0) chooser.choose(again, (i) => enforceBans(queries[i]), answers);
  }
  return answers;
}

/** Chooses tokens from logits, which stay on their device. */
class Chooser {
  constructor(
    private readonly network: Network,
    private readonly logits: Logits,
    private readonly rows: number,
  ) {}

  choose(places: number[], queryAt: (place: number) => TokenQuery, answers: Answers): void {
    const kinds: TokenQuery[][] = [[], [], [], []];
    const queries = places.map(queryAt);
    for (const query of queries) kinds[kindOf(query)].push(query);
    const k = kinds[0].reduce((most, query) => Math.max(most, query.type === 'best' ? query.k : 0), 0);
    const chosen = [
      this.rank(kinds[0], k, false),
      // Cut-offs count only the tokens that are allowed, so here bans come first.
      this.sampleFromBest(kinds[1].map(enforceBans) as SampleQuery[], tuning.firstListLength),
      this.sample(kinds[2] as SampleQuery[]),
      this.lookUp(kinds[3] as GivenQuery[]),
    ];
    const next = [0, 0, 0, 0];
    queries.forEach((query, i) => {
      const tokens = chosen[kindOf(query)][next[kindOf(query)]++];
      answers[places[i]] = Number.isFinite(this.logits.logSumExp(query.prefix.row)) ? tokens : [];
    });
  }

  /** What the summary says of a tile no longer holds once some of its scores are edited. */
  private maySkipTiles(distributions: Distribution[]): boolean {
    return this.network.tiles.count > 1 && !distributions.some(isEdited);
  }

  private rank(queries: TokenQuery[], wanted: number, tempered: boolean): Answers {
    if (queries.length === 0) return [];
    const { logits, network } = this;
    const { distributions, indices } = distributionsOf(queries, this.rows);
    const k = Math.min(wanted, network.spec.vocabSize);
    // Tempered scores are normalised over their distribution, which must then be whole.
    if (!tempered && this.maySkipTiles(distributions))
      for (const one of distributions) one.tiles = logits.bestTiles(one.row, k);
    const width = network.tiles.size * (distributions[0].tiles?.length ?? network.tiles.count);
    const count = (n: number) => tensor(BigInt64Array.of(BigInt(n)));
    const each = new Int32Array(distributions.length).map((_, i) => i);
    const scores = new Float32Array(each.length * k);
    const tokenAt = this.run(buildRanking, tempered, distributions, each, k, {
      inputs: { k: count(k), topBlocks: count(Math.min(k, Math.ceil(width / blockSizeOf(network.spec.vocabSize)))) },
      outputs: { scores: tensor(scores, [each.length, k]) },
    });
    const lists = distributions.map(({ row }, n) => {
      const shift = tempered ? 0 : logits.logSumExp(row);
      const list: ScoredToken[] = [];
      for (let i = n * k; list.length < k; i++) list.push(tokenAt(n, i, scores[i] - shift));
      return list;
    });
    return Array.from(indices, (n) => lists[n]);
  }

  /** Cut-offs leave few tokens, so these samples come from a short list, and from a longer one if that falls short. */
  private sampleFromBest(queries: SampleQuery[], length: number): Answers {
    if (queries.length === 0) return [];
    const k = queries.reduce((most, { options }) => Math.max(most, options.topK ?? 0), length);
    const complete = k >= this.network.spec.vocabSize;
    const lists = this.rank(queries, k, true);
    const found = queries.map(({ options, uniforms }, i) =>
      sampleWithCutOffs(lists[i], options, uniforms[0], complete),
    );
    const open = queries.filter((_, i) => !found[i]);
    const later = this.sampleFromBest(open, 8 * k).reverse();
    return found.map((token) => (token ? [token] : later.pop()!));
  }

  private sample(queries: SampleQuery[]): Answers {
    if (queries.length === 0) return [];
    let { distributions, indices } = distributionsOf(queries, this.rows);
    const uniforms = new Float32Array(2 * queries.length);
    for (let i = 0; i < uniforms.length; i++) uniforms[i] = queries[i >> 1].uniforms[i & 1];
    if (this.maySkipTiles(distributions)) {
      distributions = queries.map((_, i) => {
        const { tile, within } = this.logits.sampleTile(indices[i], uniforms[2 * i]);
        uniforms[2 * i] = within;
        return { ...distributions[indices[i]], tiles: [tile] };
      });
      indices = indices.map((_, i) => i);
    }
    const inputs = { uniforms: tensor(uniforms, [queries.length, 2]) };
    const tokenAt = this.run(buildDrawing, true, distributions, indices, 1, { inputs });
    return queries.map((_, i) => [tokenAt(indices[i], i)]);
  }

  private lookUp(queries: GivenQuery[]): Answers {
    if (queries.length === 0) return [];
    const { network, logits } = this;
    const { size } = network.tiles;
    const places = queries.flatMap(({ prefix, token }) => [
      logits.line(prefix.row, Math.floor(token / size)),
      token % size,
    ]);
    const chosenLogits = new Float32Array(queries.length);
    const inputs = { logits: logits.tensor, places: tensor(BigInt64Array.from(places, BigInt), [queries.length, 2]) };
    const session = network.helper('lookup', buildLookup);
    session.runHere(inputs, { chosenLogits: tensor(chosenLogits) });
    return queries.map(({ prefix, token }, i) => {
      const logProb = chosenLogits[i] - logits.logSumExp(prefix.row);
      return [{ token, logProb, score: logProb }];
    });
  }

  /** Chooses `k` tokens from each distribution named in `from`, and gives the means to read the `i`th of them all. */
  private run(
    build: typeof buildRanking,
    tempered: boolean,
    distributions: Distribution[],
    from: Int32Array,
    k: number,
    more: Partial<Record<'inputs' | 'outputs', Record<string, Tensor>>>,
  ) {
    const { network, logits } = this;
    const tileSize = network.tiles.size;
    const tileCount = distributions[0].tiles?.length ?? network.tiles.count;
    const penalised = distributions.some(isEdited);
    const options = { tileSize, tileCount, blockSize: blockSizeOf(network.spec.vocabSize), penalised, tempered };
    const lines = new Int32Array(distributions.length * tileCount);
    distributions.forEach(({ row, tiles }, n) => {
      for (let i = 0; i < tileCount; i++) lines[n * tileCount + i] = logits.line(row, tiles ? tiles[i] : i);
    });
    const inputs: Record<string, Tensor> = { logits: logits.tensor, line: tensor(lines), distribution: column(from) };
    if (tempered) inputs.inverseTemperature = column(new Float32Array(distributions.map((one) => 1 / one.temperature)));
    if (penalised) Object.assign(inputs, editInputs(distributions, logits, network.spec.endToken));
    const dims = [from.length, k];
    const [tokens, chosenLogits] = [new Int32Array(from.length * k), new Float32Array(from.length * k)];
    const outputs = { tokens: tensor(tokens, dims), chosenLogits: tensor(chosenLogits, dims), ...more.outputs };
    const session = network.helper(`${build.name} ${JSON.stringify(options)}`, () => build(options));
    session.runHere({ ...inputs, ...more.inputs }, outputs);
    return (n: number, i: number, score?: number): ScoredToken => {
      const { row, tiles } = distributions[n];
      const token = tiles ? tiles[Math.floor(tokens[i] / tileSize)] * tileSize + (tokens[i] % tileSize) : tokens[i];
      const logProb = chosenLogits[i] - logits.logSumExp(row);
      return { token, logProb, score: score ?? logProb };
    };
  }
}
