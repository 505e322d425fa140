"""Pairwise MBR with fastchrf on one thread. It has character n-grams only, so it does less than chrF++."""

import os

os.environ["RAYON_NUM_THREADS"] = "1"

from fastchrf import pairwise_chrf


def select(rows):
    pools = [row["candidates"] for row in rows]
    distinct = [list(dict.fromkeys(pool)) for pool in pools]
    chosen = []
    for pool, texts, scores in zip(pools, distinct, pairwise_chrf(distinct, distinct)):
        counts = [pool.count(text) for text in texts]
        sums = [sum(n * score for n, score in zip(counts, line)) for line in scores]
        chosen.append(texts[sums.index(max(sums))])
    return chosen, {}


def prepare(job):
    return select
