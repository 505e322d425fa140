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
  /**
   * Starts with the tokens after the start token. A first child appends to its parent's array, so this may go on past
   * `length`. Reading it is far quicker than walking up the tree.
   */
  readonly history: number[];
  private children?: Prefix[];
  private distinct?: Seen;

  constructor(
    readonly token: number,
    /** The model's own log-probability of all the tokens. */
    readonly logProb = 0,
    readonly parent?: Prefix,
  ) {
    this.length = parent ? parent.length + 1 : 0;
    this.root = parent?.root ?? this;
    this.history = !parent ? [] : parent.history.length === parent.length ? parent.history : parent.tokens();
    if (parent) this.history.push(token);
  }

  extend(token: number, logProb: number): Prefix {
    const known = this.children?.find((child) => child.token === token);
    if (known) return known;
    const child = new Prefix(token, this.logProb + logProb, this);
    this.children = this.children ? [...this.children, child] : [child];
    return child;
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
    return this.history.slice(0, this.length);
  }
}
