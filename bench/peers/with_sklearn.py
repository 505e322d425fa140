"""TF-IDF retrieval by a sparse product, a block of sources at a time."""

import json

from sklearn.feature_extraction.text import TfidfVectorizer


def prepare(job):
    def retrieve(rows):
        with open(job["memory"], encoding="utf-8") as file:
            pairs = [json.loads(line) for line in file]
        vectorizer = TfidfVectorizer(analyzer="char_wb", ngram_range=(3, 5), sublinear_tf=True)
        index = vectorizer.fit_transform([pair["source"] for pair in pairs]).T.tocsr()
        queries = vectorizer.transform([row["source"] for row in rows])
        blocks = ((queries[i : i + 256] @ index).toarray().argmax(axis=1) for i in range(0, len(rows), 256))
        return [pairs[best]["translation"] for block in blocks for best in block], {}

    return retrieve
