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
  /** The row of the step in which the engine computed this prefix. */
  row = -1;
  /** The children, as a list. */
  protected child?: Prefix;
  protected sibling?: Prefix;
  private known?: number[];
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

  /** A source's searches keep in step, so all of a prefix's children are made before any of theirs. */
  extend(token: number, logProb: number): Prefix {
    for (let known = this.child; known; known = known.sibling) if (known.token === token) return known;
    const child = new Prefix(token, this.logProb + logProb, this);
    child.sibling = this.child;
    this.child = child;
    // Forgetting the older links lets abandoned branches be collected.
    if (this.parent) this.parent.child = this.sibling = undefined;
    return child;
  }

  /**
   * An array whose first `length` entries are the tokens after the start token. It is shared with a descendant where
   * possible, so it may be longer. Reading it is far quicker than walking up the tree.
   */
  get history(): number[] {
    if (this.known) return this.known;
    const latest = this.parent ? [this.token] : [];
    let from = this.parent;
    for (; from?.parent && !from.known; from = from.parent) latest.push(from.token);
    const start = from?.known ?? [];
    this.known = !from || start.length === from.length ? start : start.slice(0, from.length);
    while (latest.length > 0) this.known.push(latest.pop()!);
    return this.known;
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
