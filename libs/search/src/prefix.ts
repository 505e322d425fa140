/** A list of distinct tokens that shares its tail with the lists it grew from. */
export interface Seen {
  token: number;
  count: number;
  rest?: Seen;
}

/**
 * The tokens of a hypothesis so far, as a node in its source's tree. Searches that take the same tokens arrive at
 * the same object, which is how the engine knows to compute a prefix once.
 */
export class Prefix {
  /** The number of tokens after the start token. */
  readonly length: number;
  readonly root: Prefix;
  /** The engine's note of where it computed this prefix. */
  row = -1;
  private firstChild?: Prefix;
  private nextSibling?: Prefix;
  private distinct?: Seen;

  constructor(
    readonly token: number,
    /** The model's own log-probability of all the tokens. */
    readonly logProb = 0,
    readonly parent?: Prefix,
  ) {
    this.length = parent ? parent.length + 1 : 0;
    this.root = parent?.root ?? this;
  }

  extend(token: number, logProb: number): Prefix {
    for (let child = this.firstChild; child; child = child.nextSibling) if (child.token === token) return child;
    const child = new Prefix(token, this.logProb + logProb, this);
    child.nextSibling = this.firstChild;
    return (this.firstChild = child);
  }

  /** Each token so far, once, the start token included. */
  get seen(): Seen {
    if (!this.distinct) {
      const rest = this.parent?.seen;
      this.distinct = this.parent?.has(this.token) ? rest! : { token: this.token, count: (rest?.count ?? 0) + 1, rest };
    }
    return this.distinct;
  }

  has(token: number): boolean {
    for (let seen: Seen | undefined = this.seen; seen; seen = seen.rest) if (seen.token === token) return true;
    return false;
  }

  /** The tokens after the start token. */
  tokens(): number[] {
    return tokensOf(this);
  }
}

function tokensOf(prefix: Prefix): number[] {
  const tokens: number[] = [];
  for (let node = prefix; node.parent; node = node.parent) tokens.push(node.token);
  return tokens.reverse();
}
