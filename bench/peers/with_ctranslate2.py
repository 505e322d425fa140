"""CTranslate2. It has no diverse beam search, so it runs plain beams of the same width."""

import os

import ctranslate2
from generation import kept, translator
from transformers import AutoTokenizer


def prepare(job):
    recipe, tuning, converted = job["recipe"], job["tuning"], job["converted"]
    if not os.path.exists(converted):
        ctranslate2.converters.TransformersConverter(job["model"]).convert(converted, quantization=job["precision"])
    tokenizer = AutoTokenizer.from_pretrained(job["model"])
    forced = job["forced"]
    start = ["<s>"] if "Bart" in type(tokenizer).__name__ else []
    # Its generic decoding of bytes is slow, and is no part of CTranslate2.
    as_bytes = "ByT5" in type(tokenizer).__name__

    def text(tokens):
        if as_bytes:
            return bytes(ord(token) for token in tokens if len(token) == 1).decode(errors="ignore")
        return tokenizer.convert_tokens_to_string([token for token in tokens if token not in forced])

    def load():
        lanes = tuning["lanes"]
        model = ctranslate2.Translator(
            converted, job["device"], compute_type=job["precision"], inter_threads=lanes, intra_threads=job["threads"] // lanes
        )

        def generate(search, sources):
            sampling = {"sampling_topk": 0, "sampling_temperature": search["temperature"]} if "count" in search else {}
            results = model.translate_batch(
                [start + tokenizer.tokenize(source) + ["</s>"] for source in sources],
                target_prefix=[forced] * len(sources) if forced else None,
                max_batch_size=tuning["batch"],
                beam_size=search.get("beams", 1),
                num_hypotheses=kept(search),
                max_input_length=0,
                min_decoding_length=recipe["minNewTokens"],
                max_decoding_length=recipe["maxNewTokens"] + len(forced),
                **sampling,
            )
            return [[text(tokens) for tokens in result.hypotheses] for result in results]

        return generate

    return translator(job, load)
