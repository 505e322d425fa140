import { existsSync, readFileSync } from 'node:fs';
import protobuf from 'protobufjs/light.js';
import { InputError, messageOf } from '#errors';
import { refuseLfsPointer } from '../json-file.js';
import { addedTokenSchema, type IsControl, type Settings } from './added-tokens.js';
import { cutByMerges } from './bpe.js';
import { characterMap } from './character-map.js';
import { idsOf, type Parts, type Subwords } from './subwords.js';
import { normalizerOf } from './tokenizer-json.js';
import { Unigram } from './unigram.js';
import { withMarks } from './words.js';

/** The fields of SentencePiece's ModelProto that matter here. */
interface ModelProto {
  pieces: { piece: string; score: number; type: number }[];
  trainer: { algorithm: number } | null;
  normalizer: { rules: Uint8Array; leadingMark: boolean; squeeze: boolean } | null;
}

const algorithms = { unigram: 1, bpe: 2 };
const pieceTypes = { unknown: 2, control: 3, userDefined: 4 };

const modelProto = protobuf.Type.fromJSON('Model', {
  edition: 'proto2',
  fields: {
    pieces: { id: 1, type: 'Piece', rule: 'repeated' },
    trainer: { id: 2, type: 'Trainer' },
    normalizer: { id: 3, type: 'Normalizer' },
  },
  nested: {
    Piece: {
      fields: { piece: { id: 1, type: 'string' }, score: { id: 2, type: 'float' }, type: { id: 3, type: 'int32' } },
    },
    Trainer: { fields: { algorithm: { id: 3, type: 'int32' } } },
    Normalizer: {
      fields: {
        rules: { id: 2, type: 'bytes' },
        leadingMark: { id: 3, type: 'bool', options: { default: true } },
        squeeze: { id: 4, type: 'bool', options: { default: true } },
      },
    },
  },
});
new protobuf.Root().add(modelProto);

function cutterOf({ pieces, trainer }: ModelProto, isControl: IsControl, round?: (score: number) => number) {
  if (trainer?.algorithm !== algorithms.bpe) {
    const unigram = new Unigram(
      pieces.map(({ piece, score }) => [piece, score]),
      isControl,
      round,
    );
    return (word: string): Parts => unigram.cut(word);
  }
  const ids = idsOf(
    pieces.map(({ piece }) => piece),
    isControl,
  );
  // A pair is merged if it makes a piece, and sooner the higher that piece's score.
  const scores = [...new Set(pieces.map(({ score }) => score))].sort((a, b) => b - a);
  const ranks = new Map(scores.map((score, rank) => [score, rank]));
  const rankOf = (left: string, right: string) => ranks.get(pieces[ids.get(left + right) ?? pieces.length]?.score);
  return (word: string): Parts => cutByMerges(word, rankOf, ids);
}

/**
 * Reads SentencePiece's own file into the fast tokenizer that Transformers 4 makes of it. With `shifted`, the ids are
 * fairseq's, which has four control tokens in place of the first three.
 */
export function readAsFastTokenizer(path: string, settings: Settings, isControl: IsControl, shifted = false): Subwords {
  const model = decodeModel(path);
  const controls = ['<s>', '<pad>', '</s>', '<unk>'].map((piece) => ({ piece, score: 0, type: pieceTypes.control }));
  if (shifted) model.pieces = [...controls, ...model.pieces.slice(3)];
  const whole = model.pieces.flatMap(({ piece, type }, id) =>
    type === pieceTypes.control || type === pieceTypes.userDefined
      ? addedTokenSchema.parse({ id, content: piece, normalized: false, special: type === pieceTypes.control })
      : [],
  );
  const leadingMark = settings.add_prefix_space === false ? 'never' : settings.legacy === false ? 'first' : 'always';
  return {
    pieces: model.pieces.map(({ piece }) => piece),
    added: whole,
    normalize: normalizerOf([
      { type: 'Precompiled', precompiled_charsmap: Buffer.from(model.normalizer?.rules ?? []).toString('base64') },
      { type: 'Strip', strip_left: false, strip_right: true },
      { type: 'Replace', pattern: { Regex: ' {2,}' }, content: '▁' },
    ]),
    ...withMarks(cutterOf(model, isControl), { splitAtMarks: true, leadingMark }),
  };
}

/** Cuts text as SentencePiece itself does, and numbers the pieces by another vocabulary, `pieces`. */
export function readAsSentencePiece(path: string, pieces: string[], isControl: IsControl): Subwords {
  let cut: Subwords['cut'] | undefined;
  return {
    pieces,
    added: [],
    normalize: (text) => text,
    // The file is read when first needed, and translating never needs the target side's.
    cut: (text, isFirst) =>
      (cut ??= exactCutter(decodeModel(path), idsOf(pieces, isControl), isControl))(text, isFirst),
    steps: ['marks', 'trim'],
  };
}

function exactCutter(model: ModelProto, ids: Map<string, number>, isControl: IsControl): Subwords['cut'] {
  const { rules = [], leadingMark = true, squeeze = true } = model.normalizer ?? {};
  const [map, cutWord] = [characterMap(Buffer.from(rules), 'longest'), cutterOf(model, isControl, Math.fround)];
  return (text) => {
    const words = map(text)
      .split(' ')
      .filter((word) => word || !squeeze)
      .join('▁');
    return (words ? cutWord(leadingMark ? `▁${words}` : words) : [])
      .map((part) => (typeof part === 'number' ? model.pieces[part].piece : part))
      .map((piece) => ids.get(piece) ?? piece);
  };
}

function decodeModel(path: string): ModelProto {
  if (!existsSync(path)) throw new InputError(`${path} is missing. Copy the model's whole folder.`);
  const bytes = readFileSync(path);
  refuseLfsPointer(bytes, path);
  try {
    const model = modelProto.decode(bytes) as unknown as ModelProto;
    if (!model.trainer) throw new Error('it is cut short');
    if ((model.trainer.algorithm || algorithms.unigram) > algorithms.bpe)
      throw new Error('it is neither unigram nor BPE');
    if (model.pieces.some(({ piece }) => !piece)) throw new Error('it has an empty piece');
    return model;
  } catch (error) {
    throw new InputError(`${path} cannot be read (${messageOf(error)}). Download or copy it again.`);
  }
}
