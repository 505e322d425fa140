import protobuf from 'protobufjs/minimal.js';

/** A SentencePiece model with no normalisation rules. The earlier a piece, the higher its score. */
export function sentencePieceModel(pieces: string[], algorithm: 'unigram' | 'bpe' = 'unigram'): Uint8Array {
  const [normal, unknown, control] = [1, 2, 3];
  const writer = protobuf.Writer.create();
  for (const [id, piece] of pieces.entries()) {
    const type = piece === '<unk>' ? unknown : /^<(pad|\/?s)>$/.test(piece) ? control : normal;
    writer.uint32(0x0a).fork().uint32(0x0a).string(piece);
    writer.uint32(0x15).float(type === normal ? -3 - Math.sqrt(id) / 8 : 0);
    writer.uint32(0x18).int32(type).ldelim();
  }
  // The trainer's model_type and unk_id.
  writer.uint32(0x12).fork();
  writer.uint32(3 << 3).int32(algorithm === 'bpe' ? 2 : 1);
  writer.uint32(40 << 3).int32(pieces.indexOf('<unk>'));
  return writer.ldelim().finish();
}
