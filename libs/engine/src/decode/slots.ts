import type { Prefix } from '#search';

/** A copy of positions `start` to `end` from one slot of a cache to another. */
export interface Move {
  from: number;
  to: number;
  start: number;
  end: number;
}

/**
 * Decides which slot of the self-attention cache each prefix is computed in. A step's rows fill the first slots with
 * no gaps. A prefix stays in its parent's slot where it can; otherwise it takes a free one, and only the positions
 * that differ from what lies there are copied.
 */
export class Slots {
  /** The prefix last computed in each slot. */
  private held: Prefix[] = [];
  private slotOf = new Map<Prefix, number>();

  /** `groups` has the distinct prefixes of each source. Each is a root, or the child of a prefix of the step before. */
  assign(groups: Prefix[][]): { rows: Prefix[]; moves: Move[] } {
    const count = groups.reduce((sum, group) => sum + group.length, 0);
    const rows = new Array<Prefix | undefined>(count).fill(undefined);
    const moves: Move[] = [];
    const parentSlot = ({ parent }: Prefix) => (parent ? (this.slotOf.get(parent) ?? Infinity) : Infinity);
    const homeless: Prefix[] = [];
    for (const group of groups) {
      for (const prefix of group) {
        const slot = parentSlot(prefix);
        if (slot < count && !rows[slot]) rows[slot] = prefix;
        else homeless.push(prefix);
      }
    }
    const place = (prefix: Prefix, slot: number, shared: number) => {
      rows[slot] = prefix;
      if (shared < prefix.length) moves.push({ from: parentSlot(prefix), to: slot, start: shared, end: prefix.length });
    };
    // No move reads a slot that another writes: a parent's slot is either kept by a child or beyond this step's rows.
    const freed = this.freedByRoot(rows);
    const strangers = homeless.filter((prefix) => {
      const nearest = prefix.parent && takeNearest(freed.get(prefix.root), prefix.parent, this.held);
      if (nearest) place(prefix, nearest.slot, nearest.shared);
      return !nearest;
    });
    let slot = 0;
    for (const prefix of strangers) {
      while (rows[slot]) slot++;
      place(prefix, slot, 0);
    }
    this.held = rows as Prefix[];
    this.slotOf = new Map();
    this.held.forEach((prefix, row) => this.slotOf.set(prefix, row));
    return { rows: this.held, moves };
  }

  /** The slot of a prefix in the step last assigned. */
  rowOf(prefix: Prefix): number {
    return this.slotOf.get(prefix)!;
  }

  private freedByRoot(rows: (Prefix | undefined)[]): Map<Prefix, number[]> {
    const freed = new Map<Prefix, number[]>();
    for (let slot = 0; slot < Math.min(rows.length, this.held.length); slot++) {
      if (rows[slot]) continue;
      const { root } = this.held[slot];
      freed.set(root, [...(freed.get(root) ?? []), slot]);
    }
    return freed;
  }
}

/** Removes from `slots`, which held prefixes of the same source and length, the one that shares most with `prefix`. */
function takeNearest(slots: number[] | undefined, prefix: Prefix, held: Prefix[]) {
  if (!slots?.length) return undefined;
  const shares = slots.map((slot) => {
    let [a, b] = [prefix, held[slot]];
    while (a !== b) {
      a = a.parent!;
      b = b.parent!;
    }
    return a.length + 1;
  });
  const shared = Math.max(...shares);
  return { slot: slots.splice(shares.indexOf(shared), 1)[0], shared };
}
