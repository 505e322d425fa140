"""Scoring, and pairwise MBR as a careful notebook does it: each distinct pair once, on every core allowed."""

import math
from collections import Counter
from multiprocessing import Pool

from sacrebleu.metrics import BLEU, CHRF

bleu, chrf = BLEU(effective_order=True), CHRF(word_order=2)


def utility(hypothesis, reference):
    return math.sqrt(
        bleu.sentence_score(hypothesis, [reference]).score * chrf.sentence_score(hypothesis, [reference]).score
    )


def choose(pool):
    counts = Counter(pool)
    if len(counts) == 1:
        return pool[0]
    others = lambda text: ((other, n - (other == text)) for other, n in counts.items())
    return max(counts, key=lambda text: sum(n * utility(text, other) for other, n in others(text) if n))


def choose_all(pools, threads):
    if threads == 1 or len(pools[0]) == 1:
        return [choose(pool) for pool in pools]
    with Pool(threads) as workers:
        return workers.map(choose, pools, chunksize=1)


def score(rows):
    hypotheses, references = [row["translation"] for row in rows], [[row["reference"] for row in rows]]
    return [], {"score": math.sqrt(BLEU().corpus_score(hypotheses, references).score * chrf.corpus_score(hypotheses, references).score)}


def prepare(job):
    return score if job["task"] == "score" else lambda rows: (choose_all([row["candidates"] for row in rows], 1), {})
