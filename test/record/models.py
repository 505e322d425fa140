"""Records what Transformers 4.56 and peft compute in float32, into test/fixtures/models.

From the repository's root: python test/record/models.py [NAME ...]
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

import torch
from peft import PeftModel
from transformers import AutoConfig, AutoModelForSeq2SeqLM, AutoTokenizer

PUBLISHED = {"t5-small": "google-t5/t5-small", "flan-t5-small": "google/flan-t5-small"}

# Recorded only when named.
LARGE = {"bart-large-cnn": "facebook/bart-large-cnn"}
LANGUAGES = {"marian": (None, "deu"), "mbart": ("en_XX", "de_DE"), "m2m100": ("en", "de"), "nllb": ("eng_Latn", "deu_Latn")}
# Settings of a checkpoint that a recipe replaces.
NEUTRAL = {"forced_eos_token_id": None, "min_length": 0, "no_repeat_ngram_size": 0, "num_beams": 1, "max_length": None}

SHORT = [
    ("The wall fell.", "Die Mauer fiel."),
    ("Send me 3 minas of silver, please.", "Schick mir 3 Minen Silber."),
]
LONG = [
    (
        "The caravan left the city at dawn with twelve donkeys, each loaded with tin and fine cloth, "
        "and reached the river before the heat of the day had set in.",
        "Die Karawane zog im Morgengrauen mit zwoelf Eseln aus der Stadt, beladen mit Zinn und feinem Tuch, "
        "und erreichte den Fluss vor der Hitze des Tages.",
    ),
    (
        "At the crossing a guard asked for a toll, which the driver paid in copper, noting the sum on a small tablet. "
        "Six weeks later they arrived in the mountains, where the palace took its share of the goods. "
        "The rest was sold for silver, and the merchant wrote home that prices were low, that the roads were unsafe, "
        "and that his brother should send no more wool until the spring, when the passes would be open again. "
        "He sealed the letter before three witnesses and gave it to a messenger who was leaving that night.",
        "An der Furt verlangte ein Wächter einen Zoll, den der Treiber in Kupfer zahlte und auf einer Tafel vermerkte. "
        "Sechs Wochen später kamen sie in den Bergen an, wo der Palast seinen Anteil an den Waren nahm. "
        "Der Rest wurde gegen Silber verkauft, und der Kaufmann schrieb nach Hause, dass die Preise niedrig und die "
        "Straßen unsicher seien und sein Bruder bis zum Frühling keine Wolle mehr schicken solle. "
        "Er siegelte den Brief vor drei Zeugen und gab ihn einem Boten, der noch in derselben Nacht aufbrach.",
    ),
]

SEARCHES = {
    "greedy": {"type": "greedy"},
    "beam 4": {"type": "beam", "beams": 4},
    "beam 8, keep 4": {"type": "beam", "beams": 8, "keep": 4, "lengthPenalty": 1.3, "earlyStopping": True},
    "6 beams in 3 groups": {"type": "beam", "beams": 6, "groups": 3, "diversityPenalty": 0.8},
}


def recipe(search, **options):
    return {"searches": [SEARCHES[search]], "maxNewTokens": 48, **options}


RECIPES = {
    **{name: recipe(name) for name in SEARCHES},
    **{f"{name}, repetition penalty": recipe(name, repetitionPenalty=1.3) for name in SEARCHES},
    "beam 4, minNewTokens": recipe("beam 4", minNewTokens=30),
    "beam 4, cut": recipe("beam 4", maxNewTokens=5),
}


def generate_arguments(recipe, forced):
    """Transformers counts forced tokens in its limits, and a recipe does not."""
    [search] = recipe["searches"]
    arguments = {
        "do_sample": False,
        "max_new_tokens": recipe["maxNewTokens"] + forced,
        "min_new_tokens": recipe["minNewTokens"] + forced if "minNewTokens" in recipe else None,
        "repetition_penalty": recipe.get("repetitionPenalty", 1.0),
    }
    if search["type"] == "greedy":
        return arguments
    return arguments | {
        "num_beams": search["beams"],
        "num_return_sequences": search.get("keep", search["beams"]),
        "num_beam_groups": search.get("groups", 1),
        "diversity_penalty": search.get("diversityPenalty", 0.0),
        "length_penalty": search.get("lengthPenalty", 1.0),
        "early_stopping": search.get("earlyStopping", False),
    }


def load(name, place):
    config = AutoConfig.from_pretrained(place)
    # Transformers 4 scales the output exactly when the embedding is tied, and does not know this key of version 5.
    config.tie_word_embeddings = getattr(config, "scale_decoder_outputs", config.tie_word_embeddings)
    model, report = AutoModelForSeq2SeqLM.from_pretrained(
        place, config=config, dtype=torch.float32, output_loading_info=True
    )
    assert not any(report.values()) or name in LARGE, report
    model.generation_config.update(**NEUTRAL, _from_model_config=False)
    source, target = LANGUAGES.get(name.removeprefix("lora-"), (None, None))
    tokenizer = AutoTokenizer.from_pretrained(place, **({"src_lang": source, "tgt_lang": target} if source else {}))
    tokenizer.code = f">>{target}<< " if target and not source else ""
    if source:
        model.generation_config.forced_bos_token_id = tokenizer(text_target="").input_ids[0]
    return model.eval(), tokenizer


def log_probs(model, source_tokens, tokens):
    inputs = [model.generation_config.decoder_start_token_id, *tokens[:-1]]
    logits = model(input_ids=torch.tensor([source_tokens]), decoder_input_ids=torch.tensor([inputs])).logits[0]
    table = logits.log_softmax(-1)
    return table, table[range(len(tokens)), tokens].tolist()


def record_forced(model, tokenizer, source, target):
    source_tokens, tokens = tokenizer.encode(tokenizer.code + source), tokenizer(text_target=target).input_ids
    table, forced = log_probs(model, source_tokens, tokens)
    values, indices = table.topk(3)
    return {
        "source": source,
        "target": target,
        "sourceTokens": source_tokens,
        "tokens": tokens,
        "logProbs": [round(value, 5) for value in forced],
        "top": [[[i, round(v, 5)] for i, v in zip(*row)] for row in zip(indices.tolist(), values.tolist())],
    }


def record_search(model, tokenizer, source, name):
    source_tokens = tokenizer.encode(tokenizer.code + source)
    forced = int(model.generation_config.forced_bos_token_id is not None)
    end = tokenizer.eos_token_id
    results = []
    for row in model.generate(torch.tensor([source_tokens]), **generate_arguments(RECIPES[name], forced)).tolist():
        tokens = row[1 : row.index(end, 1) + 1] if end in row[1:] else row[1:]
        # Karum drops a language's token, and an id past the vocabulary, as it does any control token.
        pieces = tokenizer.convert_ids_to_tokens(tokens) if tokenizer.code or hasattr(tokenizer, "src_lang") else ["x"] * len(tokens)
        written = [token for token, piece in zip(tokens, pieces) if piece and not piece.startswith((">>", "__"))]
        text = tokenizer.decode(written, skip_special_tokens=True, clean_up_tokenization_spaces=False)
        log_prob = sum(log_probs(model, source_tokens, tokens)[1][forced:])
        results.append({"tokens": tokens, "text": text.strip(), "logProb": round(log_prob, 5)})
    return {"name": name, "source": source, "recipe": RECIPES[name], "results": results}


def record(name, place):
    adapter = Path(place) / "adapter"
    model, tokenizer = load(name, Path(place) / "model" if adapter.exists() else place)
    if adapter.exists():
        model = PeftModel.from_pretrained(model, adapter).merge_and_unload().eval()
        return {"forced": [record_forced(model, tokenizer, *pair) for pair in SHORT], "searches": []}

    if name in LARGE:
        source = " ".join(source for source, _ in LONG)
        searches = [record_search(model, tokenizer, source, name) for name in SEARCHES if name != "beam 8, keep 4"]
        return {"forced": [record_forced(model, tokenizer, source, LONG[0][0])], "searches": searches}

    # The long pair reaches the widest relative buckets. Subwords need more text for that than bytes do.
    parts = LONG if name in PUBLISHED or name == "mt5" else LONG[:1]
    pairs = [*SHORT, [" ".join(side) for side in zip(*parts)]]
    prefix = "translate English to German: " if name in PUBLISHED else ""
    forced = [record_forced(model, tokenizer, prefix + source, target) for source, target in pairs]
    if "t5" in model.config.model_type:
        assert len(forced[-1]["sourceTokens"]) > 140 and len(forced[-1]["tokens"]) > 130
    runs = [(short["source"], search) for search in RECIPES for short in forced[:-1]]
    runs += [(forced[-1]["source"], search) for search in ["greedy", "beam 4"]]
    return {"forced": forced, "searches": [record_search(model, tokenizer, *run) for run in runs]}


def lines(records):
    return ",\n".join(json.dumps(record, ensure_ascii=False, separators=(",", ":")) for record in records)


with tempfile.TemporaryDirectory() as tiny, torch.no_grad():
    subprocess.run(["node", "test/record/write-tiny-models.js", tiny], check=True)
    places = {folder.name: folder for folder in sorted(Path(tiny).iterdir())} | PUBLISHED
    for name in sys.argv[1:] or places:
        recording = record(name, (places | LARGE)[name])
        Path(f"test/fixtures/models/{name}.json").write_text(
            f'{{"forced":[\n{lines(recording["forced"])}\n],"searches":[\n{lines(recording["searches"])}\n]}}\n',
            encoding="utf-8",
        )
