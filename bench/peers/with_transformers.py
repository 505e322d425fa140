"""Transformers' `generate`. Version 5 needs remote code for diverse beam search, so there it runs plain beams."""

import torch
import transformers
from generation import kept, translator
from transformers import AutoTokenizer, T5ForConditionalGeneration


def options(search):
    if "count" in search:
        return {"do_sample": True, "temperature": search["temperature"], "top_k": 0}
    beams = {"num_beams": search.get("beams", 1)}
    if search.get("groups", 1) > 1 and hasattr(transformers.GenerationMixin, "_group_beam_search"):
        beams |= {"num_beam_groups": search["groups"], "diversity_penalty": search["diversityPenalty"]}
    return beams


def prepare(job):
    recipe, size = job["recipe"], job["tuning"]["batch"]
    torch.set_num_threads(job["threads"])
    tokenizer = AutoTokenizer.from_pretrained(job["model"])

    def load():
        model = T5ForConditionalGeneration.from_pretrained(job["model"], dtype=getattr(torch, job["precision"]))
        model.to(job["device"])

        def generate(search, sources):
            n = kept(search)
            for start in range(0, len(sources), size):
                batch = tokenizer(sources[start : start + size], padding=True, return_tensors="pt").to(job["device"])
                limits = {"min_new_tokens": recipe["minNewTokens"], "max_new_tokens": recipe["maxNewTokens"]}
                tokens = model.generate(**batch, num_return_sequences=n, **limits, **options(search)).tolist()
                if "ByT5" in type(tokenizer).__name__:
                    texts = [bytes(t - 3 for t in row if 3 <= t < 259).decode(errors="ignore") for row in tokens]
                else:
                    texts = tokenizer.batch_decode(tokens, skip_special_tokens=True)
                yield from (texts[i : i + n] for i in range(0, len(texts), n))

        return generate

    return translator(job, load)
