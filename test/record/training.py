"""Records PyTorch's gradients and twenty steps, in full, with peft's LoRA and with Muon, into test/fixtures/training.json.

From the repository's root: python test/record/training.py
"""

import json
import subprocess
import tempfile
from pathlib import Path

import torch
from peft import LoraConfig, get_peft_model
from transformers import AutoModelForSeq2SeqLM, get_linear_schedule_with_warmup

NAMES = ["t5", "flan", "umt5", "bfloat16", "marian", "bart", "mbart", "m2m100"]
OPTIONS = {"labelSmoothing": 0.1, "weightDecay": 0.1, "clip": 1, "learningRate": 0.002, "warmup": 3, "steps": 20}
LENGTHS = [(5, 7), (19, 3), (11, 14), (2, 1), (40, 9)]


def wave(size):
    return torch.cos(torch.arange(size, dtype=torch.float64) * 0.37 + 1)


def fingerprint(tensor):
    """A tensor's norm, and its product with a wave, which changes if any value is in another place."""
    flat = tensor.detach().double().flatten()
    return [float(f"{value:.6g}") for value in (flat.norm().item(), (flat @ wave(len(flat))).item())]


def batch_of(step):
    def tokens(length, salt):
        return [5 + (i * i * 7 + salt * 31 + step % 4 * 13) % 200 for i in range(length)]

    return [(tokens(a, 2 * i), tokens(b, 2 * i + 1)) for i, (a, b) in enumerate(LENGTHS)]


def loss_of(model, batch):
    config = model.config

    def padded(rows, filler):
        return torch.nn.utils.rnn.pad_sequence([torch.tensor(row) for row in rows], True, filler)

    logits = model(
        input_ids=padded([source for source, _ in batch], config.pad_token_id),
        attention_mask=padded([[1] * len(source) for source, _ in batch], 0),
        decoder_input_ids=padded([[config.decoder_start_token_id] + target[:-1] for _, target in batch], config.pad_token_id),
        use_cache=False,
    ).logits
    labels = padded([target for _, target in batch], -100)
    return torch.nn.functional.cross_entropy(logits.flatten(0, 1), labels.flatten(), label_smoothing=OPTIONS["labelSmoothing"])


def record(folder, way):
    lora = way == "lora"
    model = AutoModelForSeq2SeqLM.from_pretrained(folder, dtype=torch.float32, attn_implementation="eager").eval()
    if lora:
        modules = ["q", "v", "wo"] if "t5" in model.config.model_type else ["q_proj", "v_proj", "fc2"]
        model = get_peft_model(model, LoraConfig(r=4, lora_alpha=8, target_modules=modules)).eval()
    trained = {
        name.removeprefix("base_model.model.").removeprefix("model.").replace(".default", ""): parameter
        for name, parameter in model.named_parameters()
        # Softmax ignores a bias on the keys, so its gradient is rounding alone.
        if parameter.requires_grad and not name.endswith("k_proj.bias")
    }
    if lora:
        for parameter in trained.values():
            parameter.data = (0.1 * wave(parameter.numel())).float().view_as(parameter)
    is_layer = lambda name: ".layer" in name and "relative" not in name
    matrices = {name for name in trained if way == "muon" and trained[name].ndim == 2 and is_layer(name)}
    settings = {"lr": OPTIONS["learningRate"], "weight_decay": OPTIONS["weightDecay"]}
    optimisers = [torch.optim.AdamW([trained[name] for name in trained if name not in matrices], **settings)]
    if matrices:
        optimisers.append(torch.optim.Muon([trained[name] for name in matrices], adjust_lr_fn="match_rms_adamw", **settings))
    schedules = [get_linear_schedule_with_warmup(optimiser, OPTIONS["warmup"], OPTIONS["steps"]) for optimiser in optimisers]
    losses = []
    for step in range(OPTIONS["steps"]):
        model.zero_grad()
        loss = loss_of(model, batch_of(step))
        loss.backward()
        if step == 0:
            gradients = {name: fingerprint(parameter.grad) for name, parameter in trained.items()}
        torch.nn.utils.clip_grad_norm_(trained.values(), OPTIONS["clip"])
        for stepper in optimisers + schedules:
            stepper.step()
        losses.append(round(loss.item(), 5))
    return {"losses": losses, "tensors": {name: gradients[name] + fingerprint(trained[name]) for name in trained}}


with tempfile.TemporaryDirectory() as scratch:
    subprocess.run(["node", "test/record/write-tiny-models.js", scratch], check=True)
    ways = lambda name: ["full", "lora"] + ["muon"] * (name in ["flan", "marian"])
    runs = {name: {way: record(Path(scratch, name), way) for way in ways(name)} for name in NAMES}
recorded = {"options": OPTIONS, "batches": [batch_of(step) for step in range(4)], "runs": runs}
Path("test/fixtures/training.json").write_text(json.dumps(recorded, separators=(",", ":")) + "\n")
