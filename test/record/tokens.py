"""Records Transformers 4.56's tokens for awkward texts, into test/fixtures/tokens.json.

From the repository's root: python test/record/tokens.py
"""

import json
import shutil
import tempfile
from pathlib import Path

from huggingface_hub import hf_hub_download
from transformers import AutoTokenizer

TEXTS = [
    "",
    " ",
    "Tu viens ? Oui !",
    "  two  spaces   and a tail ",
    "tabs\tand\nlines\r\nend\u0085here",
    "no\u00a0break\u3000wide\u200bzero\u200d\ufeffwidth",
    "ﬁne ½ Ｆｕｌｌ x² ™ ₄",
    "Cafe\u0301 s\u0323u\u0304 \u0301alone ½\u0301",
    "šu-ma 2 ⅓ GÍN KÙ.BABBAR ḫa-ra-nim",
    "銀を送れ 한글 \u1100\u1161 𒀭𒌓 😀🇩🇪 done",
    "a▁b ▁▁c \x00\x1f \ufffd",
    "a <gap> b<gap>-c <big_gap><gap> [S] end",
]

# What a fine-tuner might add.
ADDED = ["<gap>", "<big_gap>", "š"]
SPECIAL = "[S]"


def folder_with(parent, model, files, **settings):
    folder = Path(tempfile.mkdtemp(dir=parent))
    for name in files:
        shutil.copy(hf_hub_download(model, name), folder)
    (folder / "tokenizer_config.json").write_text(json.dumps(settings))
    return folder


def added_from(first):
    flags = {"lstrip": False, "rstrip": False, "single_word": False}
    return {
        first + i: {"content": token, "special": token == SPECIAL, "normalized": token != SPECIAL, **flags}
        for i, token in enumerate([*ADDED, SPECIAL])
    }


T5, FLAN = "google-t5/t5-small", "google/flan-t5-small"
BYT5 = {"tokenizer_class": "ByT5Tokenizer", "extra_ids": 0, "additional_special_tokens": [SPECIAL]}
CASES = {
    "t5-small": (T5, ["tokenizer.json"], {}),
    "flan-t5-small": (FLAN, ["tokenizer.json"], {}),
    "a bare spiece.model": (T5, ["spiece.model"], {}),
    "tokenizer.json with added tokens": (FLAN, ["tokenizer.json"], {"added_tokens_decoder": added_from(32100)}),
    "spiece.model with added tokens": (T5, ["spiece.model"], {"added_tokens_decoder": added_from(32100)}),
    "the same, not legacy": (T5, ["spiece.model"], {"added_tokens_decoder": added_from(32100), "legacy": False}),
    "bytes with added tokens": (T5, [], {**BYT5, "added_tokens_decoder": added_from(384)}),
}

lines = []
with tempfile.TemporaryDirectory() as parent:
    for name, (model, files, settings) in CASES.items():
        tokenizer = AutoTokenizer.from_pretrained(folder_with(parent, model, ["config.json", *files], **settings))
        rows = []
        for text in TEXTS:
            tokens = tokenizer.encode(text)
            decoded = tokenizer.decode(
                tokens,
                skip_special_tokens=True,
                clean_up_tokenization_spaces=False,
                spaces_between_special_tokens=False,
            )
            rows.append({"text": text, "tokens": tokens, "decoded": decoded})
        case = {"name": name, "model": model, "files": files, "settings": settings, "rows": rows}
        lines.append(json.dumps(case, separators=(",", ":")))
Path("test/fixtures/tokens.json").write_text("[\n" + ",\n".join(lines) + "\n]\n")
