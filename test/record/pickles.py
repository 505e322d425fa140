"""Saves one small state dictionary in each of PyTorch's formats, into test/fixtures/pickles.

From the repository's root: python test/record/pickles.py
"""

import os
from collections import OrderedDict

import torch

base = torch.arange(24.0).reshape(4, 6)
state = OrderedDict(
    whole=base,
    tied=base,
    rows=base[1:3],
    turned=base.T,
    strided=base[::2, 1::2],
    half=base.half(),
    brain=base.bfloat16(),
    parameter=torch.nn.Parameter(base + 1),
    ids=torch.arange(3),
)
state._metadata = OrderedDict({"": {"version": 1}})
os.makedirs("test/fixtures/pickles", exist_ok=True)
torch.save(state, "test/fixtures/pickles/zipped.bin")
torch.save(state, "test/fixtures/pickles/protocol-4.bin", pickle_protocol=4)
torch.save(state, "test/fixtures/pickles/older.bin", _use_new_zipfile_serialization=False)
