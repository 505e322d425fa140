"""What the two translating peers share: sorted input, one call for each search, then MBR."""

import time

from with_sacrebleu import choose_all


def translator(job, load):
    """`load` gives a function from a search and the sources to each source's texts."""

    def translate(rows):
        start = time.perf_counter()
        generate = load()
        order = sorted(range(len(rows)), key=lambda i: -len(rows[i]["source"]))
        sources = [job["prefix"] + rows[i]["source"] for i in order]
        pools = [[] for _ in rows]
        for search in job["recipe"]["searches"]:
            for i, texts in zip(order, generate(search, sources)):
                pools[i] += [text.strip() for text in texts]
        generation = time.perf_counter() - start
        return choose_all(pools, job["threads"]), {"generationSeconds": generation}

    return translate


def kept(search):
    return search.get("keep") or search.get("beams") or search.get("count", 1)
