"""Trains the PyTorch CovTiNet from given weights on given batches, and saves what it computes.

Reads {folder, settings, batches, classWeights, optimizer} from stdin, and the weights and word vectors
from folder/given.safetensors. Writes the first batch's logits and gradients to
folder/expected.safetensors. Prints the loss of every batch.
"""

import json
import sys
from pathlib import Path

import torch
from covtinet_model import CovTiNet, pad
from safetensors.torch import load_file, save_file
from torch.nn import functional as F

job = json.load(sys.stdin)
folder = Path(job["folder"])
given = load_file(folder / "given.safetensors")
tables = [given[name] for name in sorted(given) if name.startswith("tables.")]
pca = {part: given.get(f"pca.{part}") for part in ("mean", "basis")}
model = CovTiNet(tables, len(job["classWeights"]), dropout=0, pca=pca, **job["settings"])
weights = {name: weight for name, weight in model.named_parameters() if weight.requires_grad}
assert set(weights) == {name for name in given if name.startswith(("fusion.", "head."))}


def is_kernel(name):
    """Convolutions are stored as [size, filters, width], and PyTorch holds [filters, width, size]."""
    return weights[name].dim() == 3


def gradient(name):
    slope = weights[name].grad
    return (slope.permute(2, 0, 1) if is_kernel(name) else slope).contiguous()


with torch.no_grad():
    for name, weight in weights.items():
        weight.copy_(given[name].permute(1, 2, 0) if is_kernel(name) else given[name])

settings = job["optimizer"]
optimizer = torch.optim.AdamW(
    [
        {"params": [w for w in weights.values() if w.dim() > 1], "weight_decay": settings["weightDecay"]},
        {"params": [w for w in weights.values() if w.dim() == 1], "weight_decay": 0},
    ],
    lr=settings["learningRate"],
)
losses = []
for batch in job["batches"]:
    optimizer.zero_grad()
    logits = model(*pad(batch["texts"]))
    loss = F.cross_entropy(logits, torch.tensor(batch["targets"]), torch.tensor(job["classWeights"]))
    loss.backward()
    if not losses:
        slopes = {f"gradients.{name}": gradient(name) for name in weights}
        save_file({"logits": logits.detach(), **slopes}, folder / "expected.safetensors")
    torch.nn.utils.clip_grad_norm_(weights.values(), settings["clipNorm"])
    optimizer.step()
    losses.append(loss.item())

print(json.dumps(losses))
