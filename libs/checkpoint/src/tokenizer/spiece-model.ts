import { readFileSync } from 'node:fs';
import protobuf from 'protobufjs/light.js';
import { InputError, messageOf } from '#errors';
import { refuseLfsPointer } from '../json-file.js';
import { addedTokenSchema, type Settings } from './added-tokens.js';
import type { SubwordSpec } from './subwords.js';
import { normalizerOf } from './tokenizer-json.js';

/** The fields of SentencePiece's ModelProto that matter here. */
interface ModelProto {
  pieces: { piece: string; score: number; type: number }[];
  trainer: { algorithm: number } | null;
  normalizer: { rules: Uint8Array } | null;
}

const unigramAlgorithm = 1;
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
    Normalizer: { fields: { rules: { id: 2, type: 'bytes' } } },
  },
});
new protobuf.Root().add(modelProto);

/** Reads SentencePiece's own file into the tokenizer that Transformers 4 makes of it. */
export function readSpieceModel(path: string, settings: Settings): SubwordSpec {
  const { pieces, trainer, normalizer } = decodeModel(path);
  if ((trainer?.algorithm || unigramAlgorithm) !== unigramAlgorithm) {
    throw new InputError(`${path} is not a unigram model, as T5's are. Use the base model's tokenizer files.`);
  }
  const whole = pieces.flatMap(({ piece, type }, id) =>
    type === pieceTypes.control || type === pieceTypes.userDefined
      ? addedTokenSchema.parse({ id, content: piece, normalized: false, special: type === pieceTypes.control })
      : [],
  );
  return {
    vocabulary: pieces.map(({ piece, score }) => [piece, score]),
    unknownToken: pieces.findIndex(({ type }) => type === pieceTypes.unknown),
    byteFallback: false,
    added: [...whole, ...settings.added],
    normalize: normalizerOf([
      { type: 'Precompiled', precompiled_charsmap: Buffer.from(normalizer?.rules ?? []).toString('base64') },
      { type: 'Strip', strip_left: false, strip_right: true },
      { type: 'Replace', pattern: { Regex: ' {2,}' }, content: '▁' },
    ]),
    splitAtWhiteSpace: false,
    splitAtMarks: true,
    leadingMark: settings.add_prefix_space === false ? 'never' : settings.legacy === false ? 'first' : 'always',
  };
}

function decodeModel(path: string): ModelProto {
  const bytes = readFileSync(path);
  refuseLfsPointer(bytes, path);
  try {
    const model = modelProto.decode(bytes) as unknown as ModelProto;
    if (!model.trainer) throw new Error('it is cut short');
    return model;
  } catch (error) {
    throw new InputError(`${path} cannot be read (${messageOf(error)}). Download or copy it again.`);
  }
}
