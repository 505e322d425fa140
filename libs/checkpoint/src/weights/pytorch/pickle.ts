/** What gives meaning to the names and references in a pickle. Nothing else in it can be called. */
export interface PickleNames {
  /** The value of `module.name`, which is called if it is a function. Throws for a name that is not known. */
  lookUp(name: string): unknown;
  persistent(id: unknown): unknown;
}

/**
 * Reads the pickle at `start`, as far as state dictionaries use the format, and gives where it ends. Tuples and lists
 * become arrays, and dictionaries Maps. The opcodes are those of Python's `pickletools`.
 */
export function unpickle(bytes: Buffer, start: number, names: PickleNames): { value: unknown; end: number } {
  let at = start;
  const stack: unknown[] = [];
  const marks: number[] = [];
  const memo = new Map<number, unknown>();
  const take = (length: number) => {
    if (length < 0 || at + length > bytes.length) throw new Error('it is cut short');
    return bytes.subarray(at, (at += length));
  };
  const unsigned = (length: number) => take(length).readUIntLE(0, length);
  const line = () =>
    take(bytes.indexOf(10, at) + 1 - at)
      .toString()
      .trimEnd();
  const sinceMark = () => stack.splice(marks.pop() ?? 0);
  const setItems = (items: unknown[]) => {
    for (let i = 0; i < items.length; i += 2) (stack.at(-1) as Map<unknown, unknown>).set(items[i], items[i + 1]);
  };
  const append = (items: unknown[]) => items.forEach((item) => (stack.at(-1) as unknown[]).push(item));
  const reduce = ([callee, args]: unknown[]) => (callee as (args: unknown) => unknown)(args);
  // Only the number that marks the old format is too long to be read exactly, and its value is not needed.
  const long = (digits: Buffer) => (digits.length > 6 ? NaN : digits.length && digits.readIntLE(0, digits.length));

  // oxfmt-ignore
  for (;;) {
    const opcode = unsigned(1);
    switch (opcode) {
      case 0x2e: return { value: stack.pop(), end: at }; // STOP
      case 0x80: take(1); break; // PROTO
      case 0x95: take(8); break; // FRAME
      case 0x28: marks.push(stack.length); break; // MARK
      case 0x4e: stack.push(null); break; // NONE
      case 0x88: case 0x89: stack.push(opcode === 0x88); break; // NEWTRUE, NEWFALSE
      case 0x4b: stack.push(unsigned(1)); break; // BININT1
      case 0x4d: stack.push(unsigned(2)); break; // BININT2
      case 0x4a: stack.push(take(4).readInt32LE()); break; // BININT
      case 0x8a: stack.push(long(take(unsigned(1)))); break; // LONG1
      case 0x47: stack.push(take(8).readDoubleBE()); break; // BINFLOAT
      case 0x58: case 0x54: stack.push(take(unsigned(4)).toString()); break; // BINUNICODE, BINSTRING
      case 0x8c: case 0x55: stack.push(take(unsigned(1)).toString()); break; // Their short forms
      case 0x29: case 0x5d: stack.push([]); break; // EMPTY_TUPLE, EMPTY_LIST
      case 0x85: case 0x86: case 0x87: stack.push(stack.splice(0x84 - opcode)); break; // TUPLE1 to TUPLE3
      case 0x74: stack.push(sinceMark()); break; // TUPLE
      case 0x61: append(stack.splice(-1)); break; // APPEND
      case 0x65: append(sinceMark()); break; // APPENDS
      case 0x7d: stack.push(new Map()); break; // EMPTY_DICT
      case 0x73: setItems(stack.splice(-2)); break; // SETITEM
      case 0x75: setItems(sinceMark()); break; // SETITEMS
      case 0x71: case 0x72: memo.set(unsigned(opcode === 0x71 ? 1 : 4), stack.at(-1)); break; // BINPUT, LONG_BINPUT
      case 0x94: memo.set(memo.size, stack.at(-1)); break; // MEMOIZE
      case 0x68: case 0x6a: stack.push(memo.get(unsigned(opcode === 0x68 ? 1 : 4))); break; // BINGET, LONG_BINGET
      case 0x63: stack.push(names.lookUp(`${line()}.${line()}`)); break; // GLOBAL
      case 0x93: stack.push(names.lookUp(stack.splice(-2).filter((part) => typeof part === 'string').join('.'))); break; // STACK_GLOBAL
      case 0x51: stack.push(names.persistent(stack.pop())); break; // BINPERSID
      case 0x52: stack.push(reduce(stack.splice(-2))); break; // REDUCE
      case 0x62: stack.pop(); break; // BUILD, which sets only a state dictionary's `_metadata`
      default: throw new Error(`it has the pickle opcode ${opcode}`);
    }
  }
}
