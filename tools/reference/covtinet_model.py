"""CovTiNet in plain PyTorch: the oracle for its numbers and the peer for its speed."""

import math

import torch
from torch import nn
from torch.nn import functional as F

KERNELS = (2, 3, 4)


def sinusoids(length, width):
    angles = torch.arange(length, dtype=torch.float64)[:, None] / 10000 ** (
        (torch.arange(width, dtype=torch.float64) // 2) * 2 / width
    )
    return torch.where(torch.arange(width) % 2 == 0, angles.sin(), angles.cos()).float()


class SelfAttention(nn.Module):
    def __init__(self, width):
        super().__init__()
        self.query, self.key, self.value = (nn.Linear(width, width, bias=False) for _ in range(3))

    def forward(self, x, mask=None):
        q, k, v = (layer(x)[:, None] for layer in (self.query, self.key, self.value))
        return F.scaled_dot_product_attention(q, k, v, None if mask is None else mask[:, None, None])[:, 0]


class Branch(nn.Module):
    """One embedding: position encoding, self-attention, skip connection, layer norm."""

    def __init__(self, width, max_length, position, attention):
        super().__init__()
        self.register_buffer("places", sinusoids(max_length, width) * position, persistent=False)
        self.attention = SelfAttention(width) if attention else None
        self.norm = nn.LayerNorm(width) if attention else None

    def forward(self, vectors, mask):
        x = vectors + self.places[: vectors.shape[1]]
        return self.norm(x + self.attention(x, mask)) if self.attention else x


class Fusion(nn.Module):
    def __init__(self, widths, max_length, method, position, attention, pca):
        super().__init__()
        self.method, self.pca = method, pca
        self.width = sum(widths) if method == "concat" else max(widths)
        self.branch = nn.ModuleList(Branch(width, max_length, position, attention) for width in widths)
        self.widen = nn.ModuleList(
            nn.Linear(width, self.width, bias=False)
            if method == "average" and width < self.width
            else nn.Identity()
            for width in widths
        )

    def forward(self, vectors, mask):
        parts = [widen(branch(x, mask)) for x, branch, widen in zip(vectors, self.branch, self.widen)]
        if self.method == "average":
            return sum(parts[1:], parts[0]) / len(parts)
        joined = torch.cat(parts, -1)
        return (joined - self.pca["mean"]) @ self.pca["basis"] if self.method == "pca" else joined


class Acnn(nn.Module):
    def __init__(self, width, classes, filters, dropout):
        super().__init__()
        self.convolution = nn.ModuleList(nn.Conv1d(width, filters, size) for size in KERNELS)
        self.gate = nn.ModuleList(nn.Linear(filters, filters) for _ in KERNELS)
        self.attention = SelfAttention(filters)
        self.dropout = nn.Dropout(dropout)
        self.output = nn.Linear(len(KERNELS) * filters, classes)

    def forward(self, x, mask):
        # A window starts at every word, and sees zeros past the text's end.
        x = F.pad((x * mask[..., None]).transpose(1, 2), (0, max(KERNELS) - 1))
        outside = ~mask[:, None]
        gated = []
        for convolution, gate in zip(self.convolution, self.gate):
            features = convolution(x)[..., : mask.shape[1]].masked_fill(outside, -math.inf)
            pooled = features.max(-1).values.relu()
            gated.append(pooled * gate(pooled).softmax(-1) * pooled.shape[-1])
        kernels = torch.stack(gated, 1)
        return self.output(self.dropout((kernels + self.attention(kernels)).flatten(1)))


class CovTiNet(nn.Module):
    def __init__(
        self,
        tables,
        classes,
        max_length=256,
        filters=128,
        dropout=0.5,
        fusion="average",
        position=True,
        attention=True,
        pca=None,
    ):
        super().__init__()
        widths = [table.shape[1] for table in tables]
        self.tables = nn.ModuleList(nn.Embedding.from_pretrained(table) for table in tables)
        self.fusion = Fusion(widths, max_length, fusion, position, attention, pca)
        self.head = Acnn(self.fusion.width, classes, filters, dropout)

    def forward(self, ids, mask):
        return self.head(self.fusion([table(ids) for table in self.tables], mask), mask)


def pad(texts):
    """Pads lists of word ids to the longest. Returns the ids and the mask of real words."""
    ids = nn.utils.rnn.pad_sequence([torch.tensor(text) for text in texts], batch_first=True)
    return ids, torch.arange(ids.shape[1]) < torch.tensor([len(text) for text in texts])[:, None]
