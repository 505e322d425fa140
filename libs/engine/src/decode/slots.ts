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

  /** `groups` has the distinct prefixes of each source. Each is a root, or the child of a prefix of the step before. Sets their `row`. */
  assign(groups: Prefix[][]): { rows: Prefix[]; moves: Move[] } {
    const count = groups.reduce((sum, group) => sum + group.length, 0);
    const rows = Array<Prefix | undefined>(count).fill(undefined);
    const moves: Move[] = [];
    const parentSlot = ({ parent }: Prefix) => parent?.row ?? count;
    const displaced: Prefix[] = [];
    for (const group of groups) {
      for (const prefix of group) {
        const slot = parentSlot(prefix);
        if (slot < count && !rows[slot]) rows[slot] = prefix;
        else displaced.push(prefix);
      }
    }
    const place = (prefix: Prefix, slot: number, shared: number) => {
      rows[slot] = prefix;
      if (shared < prefix.length) moves.push({ from: parentSlot(prefix), to: slot, start: shared, end: prefix.length });
    };
    // No move reads a slot that another writes: a parent's slot is either kept by a child or beyond this step's rows.
    const freed = this.freedByRoot(rows);
    const unplaced = displaced.filter((prefix) => {
      const nearest = prefix.parent && takeNearest(freed.get(prefix.root), prefix.parent, this.held);
      if (nearest) place(prefix, nearest.slot, nearest.shared);
      return !nearest;
    });
    let slot = 0;
    for (const prefix of unplaced) {
      while (rows[slot]) slot++;
      place(prefix, slot, 0);
    }
    this.held = rows as Prefix[];
    this.held.forEach((prefix, row) => (prefix.row = row));
    return { rows: this.held, moves };
  }

  private freedByRoot(rows: (Prefix | undefined)[]): Map<Prefix, number[]> {
    const freed = new Map<Prefix, number[]>();
    for (let slot = 0; slot < Math.min(rows.length, this.held.length); slot++) {
      if (rows[slot]) continue;
      const { root } = this.held[slot];
      freed.getOrInsert(root, []).push(slot);
    }
    return freed;
  }
}

/** Removes from `slots`, which held prefixes of the same source and length, the one that shares most with `prefix`. */
function takeNearest(slots: number[] | undefined, prefix: Prefix, held: Prefix[]) {
  if (!slots?.length) return undefined;
  const others = slots.map((slot) => held[slot]);
  for (let node = prefix; ; node = node.parent!) {
    const nearest = others.indexOf(node);
    if (nearest >= 0) return { slot: slots.splice(nearest, 1)[0], shared: node.length + 1 };
    for (let i = 0; i < others.length; i++) others[i] = others[i].parent!;
  }
}
