"""Runs texts through a graph a few at a time."""

import numpy as np

BATCH = 16


def padded(rows, dtype, fill=0):
    """Rows of any lengths as one array, filled up on the right. It has at least one column."""
    rows = [np.asarray(row, dtype) for row in rows]
    table = np.full((len(rows), max(1, *map(len, rows)), *rows[0].shape[1:]), fill, dtype)
    for place, row in enumerate(rows):
        table[place, : len(row)] = row
    return table


def mask_of(rows):
    return padded([[1] * len(row) for row in rows], np.int64)


def token_inputs(rows):
    return {"input_ids": padded(rows, np.int64), "attention_mask": mask_of(rows)}


def in_batches(texts, score):
    """`score` gives the logits of some texts and which are blank. Texts of like length go together."""
    order = sorted(range(len(texts)), key=lambda place: len(texts[place]))
    parts = [score([texts[place] for place in order[at : at + BATCH]]) for at in range(0, len(order), BATCH)]
    places = np.argsort(order)
    return tuple(np.concatenate(column)[places] for column in zip(*parts))
