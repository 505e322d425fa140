"""Records what sacrebleu 2.6, difflib and scikit-learn compute, into test/fixtures/metrics.

From the repository's root: python test/record/metrics.py
"""

import json
import random
from difflib import SequenceMatcher
from pathlib import Path

from sacrebleu import BLEU, CHRF
from sacrebleu.significance import PairedTest
from sklearn.feature_extraction.text import TfidfVectorizer

TOKENIZERS = ["13a", "zh", "char"]

# Each row is a translation and two references.
ROWS = [
    ["The wall fell.", "The wall fell.", "A wall has fallen."],
    ["the wall", "the wall fell down", "the old wall"],
    ["one two three", "one two", "one two three four"],
    ["", "Nothing came.", "No."],
    ["Something came.", "", "It came."],
    ["", "", ""],
    ["wall", "walls", "tower"],
    ["seal seal seal seal of", "seal of Ali, seal of Idi", "seal seal seal"],
    ["Pay 3.5 minas, 1,000 shekels, and 2-3 more.", "Pay 3.5 minas , 1,000 shekels and 2 - 3 more", "Pay 3,5."],
    ["He said (quietly): \"it's &quot;mine&quot; &amp;lt; yours\"!", "He said: \"it's mine < yours\"", "(quietly)"],
    ["a well-\nknown <skipped>road-\n", "a wellknown road-", "a well-known\nroad"],
    ["tin\x1cand\x85wool\ufeffcloth\u2028now", "tin and wool cloth\xa0now", "tin and wool\ufeffcloth"],
    ["𒀭𒀸 𒋩 is 😀 here", "𒀭𒀹 𒋩 is 😁 here", "𒀭𒀸𒋩"],
    ["城墙倒了，商队“明天”出发—2024.", "城牆倒了。商队明天出发 2024.", "𠀀𠀁城墙"],
    ["Šū-Ištar owes 2 ½ minas <gap> of silver.", "Šu-Ištar owes 2 ½ minas of <gap> silver", "2½ minas"],
]

WORDS = "the a of tin silver wool donkey caravan left sent owes paid sealed brother city house road 3 12 , .".split()
LONG = "The caravan left the city at dawn with twelve donkeys, each loaded with tin and fine cloth. "
POOL = [row[0] for row in ROWS[:4] + ROWS[6:]] + [
    LONG * 3,
    LONG.replace("twelve", "nine") + "Zeal! " + LONG.upper() + LONG[::-1],
    "abab baba",
    "baba abab",
]
MEMORY = [
    "um-ma A-lá-hu-um-ma a-na I-dí-a qí-bi-ma",
    "2 ma-na KÙ.BABBAR i-ṣé-er I-dí-a i-šu",
    "IGI A-lá-hu-um IGI I-dí-a IGI Šu-Be-lim",
    "KIŠIB Šu-Be-lim DUMU I-dí-a",
    "a ù 𒀭𒀸 b",
    "",
    "10 GÍN KÙ.BABBAR ší-im TÚG",
]
QUERIES = ["igi šu-be-lim", "3 ma-na KÙ.BABBAR unknown", "a", "𒀭𒀸", "IGI IGI\tIGI I-dí-a", "qí-bi-ma TÚG", MEMORY[3]]

rng = random.Random(1)


def noise():
    return "".join(rng.choices("a1..,,- \n'(&墙“", k=rng.randint(1, 8)))


def garble(words, rate):
    return " ".join(rng.choice(WORDS) if rng.random() < rate else word for word in words)


def scores(tokenize, reference_count):
    translations, *references = list(zip(*ROWS))[: 1 + reference_count]
    sentence = [BLEU(tokenize=tokenize, effective_order=True), CHRF(word_order=2)]
    corpus = [BLEU(tokenize=tokenize), CHRF(word_order=2)]
    return {
        "tokenize": tokenize,
        "references": reference_count,
        "corpus": [metric.corpus_score(translations, references).score for metric in corpus],
        "sentences": [[m.sentence_score(row[0], row[1 : 1 + reference_count]).score for m in sentence] for row in ROWS],
    }


def tokens():
    metrics = [BLEU(tokenize=name) for name in TOKENIZERS]
    texts = [noise() for _ in range(250)]
    return [[text, *(metric._preprocess_segment(text).split() for metric in metrics)] for text in texts]


def significance():
    sentences = [rng.choices(WORDS, k=rng.randint(4, 12)) for _ in range(100)]
    references, baseline, output = [[garble(words, rate) for words in sentences] for rate in (0, 0.3, 0.27)]
    cases = []
    # The larger corpus is past the size at which rows are resampled in groups.
    for repeats in (1, 60):
        metrics = {"bleu": BLEU(force=True), "chrf": CHRF(word_order=2)}
        systems = [("baseline", baseline * repeats), ("output", output * repeats)]
        _, results = PairedTest(systems, metrics, [references * repeats], test_type="bs", n_samples=4000)()
        bleu, chrf = ({"halfWidth": float(r[1].ci), "p": r[1].p_value} for r in list(results.values())[1:])
        cases.append({"repeats": repeats, "bleu": bleu, "chrf": chrf})
    return {"references": references, "baseline": baseline, "output": output, "cases": cases}


def retrieval():
    vectorizer = TfidfVectorizer(analyzer="char_wb", ngram_range=(3, 5), sublinear_tf=True)
    sources = vectorizer.fit_transform(MEMORY)
    rows = (vectorizer.transform(QUERIES) @ sources.T).toarray()
    nearest = [{"query": q, "index": int(row.argmax()), "similarity": row.max()} for q, row in zip(QUERIES, rows)]
    return {"sources": MEMORY, "nearest": nearest}


recorded = {
    "scores": {"rows": ROWS, "cases": [scores(name, count) for name in TOKENIZERS for count in (1, 2)]},
    "tokens": tokens(),
    "significance": significance(),
    "difflib": {"texts": POOL, "ratios": [[SequenceMatcher(None, a, b).ratio() for b in POOL] for a in POOL]},
    "retrieval": retrieval(),
}
for name, value in recorded.items():
    Path(f"test/fixtures/metrics/{name}.json").write_text(json.dumps(value, ensure_ascii=False) + "\n", "utf-8")
