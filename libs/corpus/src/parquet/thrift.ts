// hyparquet reads an integer of any length, in quadratic time, and allocates a list as long as it claims to be.
// This walks the Thrift of a footer or of a page's header first, without decoding it.
import type { DataReader } from 'hyparquet/src/types.js';
import { readVarInt } from 'hyparquet/src/thrift.js';

/** The types of Thrift's compact protocol that Parquet uses. */
const types = {
  stop: 0,
  true: 1,
  false: 2,
  byte: 3,
  i16: 4,
  i32: 5,
  i64: 6,
  double: 7,
  binary: 8,
  list: 9,
  struct: 12,
};

/** Enough for 64 bits, at seven a byte. */
const maxIntegerBytes = 10;

export const readerOf = ({ buffer, byteOffset, byteLength }: Uint8Array): DataReader => ({
  view: new DataView(buffer, byteOffset, byteLength),
  offset: 0,
});

function readByte(reader: DataReader): number {
  if (reader.offset >= reader.view.byteLength) throw new Error('a header is cut short');
  return reader.view.getUint8(reader.offset++);
}

export function skipInteger(reader: DataReader): void {
  for (let length = 1; readByte(reader) & 0x80; length++) {
    if (length === maxIntegerBytes) throw new Error('an integer is over 64 bits');
  }
}

function readLength(reader: DataReader): number {
  const length = readVarInt(reader);
  if (length < 0 || reader.offset + length > reader.view.byteLength) throw new Error('a length points past its header');
  return length;
}

function skipBytes(reader: DataReader, count: number): void {
  reader.offset += count;
}

/** In a list, unlike in a struct, a boolean takes a byte. */
function skipValue(reader: DataReader, type: number): void {
  if (type >= types.true && type <= types.byte) skipBytes(reader, 1);
  else if (type >= types.i16 && type <= types.i64) skipInteger(reader);
  else if (type === types.double) skipBytes(reader, 8);
  else if (type === types.binary) skipBytes(reader, readLength(reader));
  else if (type === types.list) skipList(reader);
  else if (type === types.struct) skipStruct(reader);
  else throw new Error('a header has a field of an unknown type');
}

function skipList(reader: DataReader): void {
  const tag = readByte(reader);
  const length = tag >> 4 === 15 ? readLength(reader) : tag >> 4;
  for (let i = 0; i < length; i++) skipValue(reader, tag & 15);
}

function skipStruct(reader: DataReader): void {
  for (let tag = readByte(reader); (tag & 15) !== types.stop; tag = readByte(reader)) {
    // A field's id is in the tag's high bits, or else follows it.
    if (tag >> 4 === 0) skipInteger(reader);
    if ((tag & 15) > types.false) skipValue(reader, tag & 15);
  }
}

/** Checks the struct that the reader stands at, and does not move the reader. */
export const checkThrift = (reader: DataReader): void => skipStruct({ ...reader });
