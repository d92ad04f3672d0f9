"""The CNNs and LSTMs in plain PyTorch: the oracles for their numbers and the peers for their speed.

Run as a script, it reads {folder, kind, settings, texts, targets} from stdin and the weights from
folder/given.safetensors, and writes the logits and gradients to folder/expected.safetensors.
"""

import json
import math
import sys
from pathlib import Path

import torch
from covtinet_model import KERNELS, pad
from safetensors.torch import load_file, save_file
from torch import nn
from torch.nn import functional as F


def max_over_words(x, mask):
    """x is [texts, width, length]."""
    return x.masked_fill(~mask[:, None], -math.inf).max(-1).values


class Cnn(nn.Module):
    def __init__(self, width, filters, **_):
        super().__init__()
        self.features = len(KERNELS) * filters
        self.convolution = nn.ModuleList(nn.Conv1d(width, filters, size) for size in KERNELS)

    def forward(self, x, mask):
        x = F.pad((x * mask[..., None]).transpose(1, 2), (0, max(KERNELS) - 1))
        return torch.cat(
            [max_over_words(layer(x)[..., : mask.shape[1]], mask) for layer in self.convolution], 1
        ).relu()


class Dcnn(nn.Module):
    def __init__(self, width, filters, depth, **_):
        super().__init__()
        self.features = filters
        self.convolution = nn.ModuleList(
            nn.Conv1d(filters if layer else width, filters, 3, padding=1) for layer in range(depth)
        )

    def forward(self, x, mask):
        x = x.transpose(1, 2)
        for layer in self.convolution:
            x = layer(x * mask[:, None]).relu()
        return max_over_words(x, mask)


class NormalizedConvolution(nn.Module):
    def __init__(self, filters, exact):
        super().__init__()
        self.exact = exact
        self.convolution = nn.Conv1d(filters, filters, 3, padding=1, bias=False)
        self.norm = nn.BatchNorm1d(filters)

    def forward(self, x, mask):
        """The exact form leaves padding out of the statistics. The usual, faster one does not."""
        y = self.convolution(x * mask[:, None])
        if not self.exact:
            return self.norm(y)
        rows = y.transpose(1, 2)
        return torch.zeros_like(rows).index_put((mask,), self.norm(rows[mask])).transpose(1, 2)


class Vdcnn(nn.Module):
    def __init__(self, width, filters, depth, exact, **_):
        super().__init__()
        self.features = filters
        self.stem = nn.Conv1d(width, filters, 3, padding=1)
        self.block = nn.ModuleList(
            nn.ModuleList(NormalizedConvolution(filters, exact) for _ in range(2)) for _ in range(depth)
        )

    def forward(self, x, mask):
        x = self.stem((x * mask[..., None]).transpose(1, 2))
        for first, second in self.block:
            x = (x + second(first(x, mask).relu(), mask)).relu()
        return max_over_words(x, mask)


class Recurrent(nn.Module):
    def __init__(self, width, units, kind, exact, **_):
        super().__init__()
        directions = 1 if kind == "lstm" else 2
        self.features, self.exact, self.units = directions * units, exact, units
        self.lstm = nn.LSTM(width, units, batch_first=True, bidirectional=directions == 2)
        self.attention = nn.ModuleList(
            nn.ModuleDict({"key": nn.Linear(units, units), "query": nn.Linear(units, 1, bias=False)})
            for _ in range(2 * (kind == "a-bilstm"))
        )

    def forward(self, x, mask):
        """The exact form packs the texts. The faster one runs through the padding."""
        if self.exact:
            packed = nn.utils.rnn.pack_padded_sequence(x, mask.sum(1), batch_first=True, enforce_sorted=False)
            states = nn.utils.rnn.pad_packed_sequence(self.lstm(packed)[0], batch_first=True)[0]
        else:
            states = self.lstm(x)[0]
        if not self.attention:
            return max_over_words(states.transpose(1, 2), mask)
        pooled = []
        for part, layers in zip(states.split(self.units, -1), self.attention, strict=True):
            scores = layers["query"](layers["key"](part).tanh()).masked_fill(~mask[..., None], -math.inf)
            pooled.append((scores.softmax(1) * part).sum(1))
        return torch.cat(pooled, 1)


class WordNetwork(nn.Module):
    def __init__(self, table, classes, kind, dropout, exact=False, **settings):
        super().__init__()
        self.table = nn.Embedding.from_pretrained(table)
        body = {"cnn": Cnn, "dcnn": Dcnn, "vdcnn": Vdcnn}.get(kind, Recurrent)
        self.body = body(width=table.shape[1], kind=kind, exact=exact, **settings)
        self.dropout = nn.Dropout(dropout)
        self.output = nn.Linear(self.body.features, classes)

    def forward(self, ids, mask):
        return self.output(self.dropout(self.body(self.table(ids), mask)))


def their_name(ours):
    name = ours.removeprefix("head.")
    if name.startswith("output"):
        return name
    if not name.startswith("lstm"):
        return f"body.{name}"
    _, direction, part = name.split(".", 2)
    if part.startswith("attention"):
        return f"body.attention.{int(direction == 'backward')}.{part.split('.', 1)[1]}"
    kinds = {"input": "weight_ih", "recurrent": "weight_hh", "bias": "bias_ih"}
    return f"body.lstm.{kinds[part]}_l0{'_reverse' if direction == 'backward' else ''}"


def main(folder, kind, settings, texts, targets):
    given = load_file(Path(folder, "given.safetensors"))
    model = WordNetwork(given.pop("table"), max(targets) + 1, kind, exact=True, **settings).double()
    theirs = {name: model.get_parameter(their_name(name)) for name in given}
    with torch.no_grad():
        for name, weight in model.named_parameters():
            if name != "table.weight":
                weight.zero_()
        # Convolutions are stored as [size, filters, width], and PyTorch holds [filters, width, size].
        for name, weight in theirs.items():
            weight.copy_(given[name].permute(1, 2, 0) if weight.dim() == 3 else given[name])
    logits = model(*pad(texts))
    F.cross_entropy(logits, torch.tensor(targets)).backward()
    slopes = {name: w.grad.permute(2, 0, 1) if w.dim() == 3 else w.grad for name, w in theirs.items()}
    results = {
        name: value.detach().float().contiguous() for name, value in {"logits": logits, **slopes}.items()
    }
    save_file(results, Path(folder, "expected.safetensors"))


if __name__ == "__main__":
    main(**json.load(sys.stdin))
    print("null")
