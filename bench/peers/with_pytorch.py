"""Training steps with Transformers, and with peft for LoRA. The first step warms up and is not timed."""

import time

import torch
from transformers import AutoModelForSeq2SeqLM


def prepare(job):
    if job["lora"]:
        from peft import LoraConfig, get_peft_model
    torch.set_num_threads(job["threads"])

    def padded(rows, filler):
        return torch.nn.utils.rnn.pad_sequence([torch.tensor(row) for row in rows], True, filler)

    def work(batches):
        model = AutoModelForSeq2SeqLM.from_pretrained(job["model"], dropout_rate=job["dropout"])
        if job["lora"]:
            model = get_peft_model(model, LoraConfig(r=16, lora_alpha=32, target_modules=["q", "v"]))
        model.train()
        trained = [parameter for parameter in model.parameters() if parameter.requires_grad]
        optimiser = torch.optim.AdamW(trained, job["rate"], weight_decay=job["weightDecay"], fused=True)
        for step, batch in enumerate(batches):
            if step == 1:
                start = time.perf_counter()
            sources, targets = ([example[side] for example in batch] for side in ["source", "target"])
            with torch.autocast("cpu", torch.bfloat16, enabled=job["precision"] == "bfloat16"):
                logits = model(
                    input_ids=padded(sources, 0),
                    attention_mask=padded([[1] * len(source) for source in sources], 0),
                    decoder_input_ids=padded([[0] + target[:-1] for target in targets], 0),
                    use_cache=False,
                ).logits
                labels = padded(targets, -100).flatten()
                loss = torch.nn.functional.cross_entropy(logits.flatten(0, 1), labels, label_smoothing=job["labelSmoothing"])
            loss.backward()
            torch.nn.utils.clip_grad_norm_(trained, job["clip"])
            optimiser.step()
            optimiser.zero_grad()
        return [], {"seconds": time.perf_counter() - start}

    return work
