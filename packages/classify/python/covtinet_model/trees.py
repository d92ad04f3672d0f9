"""A tree or a forest. A left child follows its parent, and `links` is the right child or a leaf's row."""

import numpy as np

from .features import Features

LEAF = -1
FLOOR = 0.01


class Scorer:
    def __init__(self, folder, described):
        self._features = Features(folder, described["features"])
        trees = folder.arrays("learner")
        self._leaves = trees["leaves"].reshape(-1, len(described["labels"])).astype(np.float64)
        self._nodes = [trees[name].tolist() for name in ("columns", "thresholds", "links", "roots")]
        self._multi_label = "multiLabel" in described

    def score(self, texts):
        rows = [dict(zip(*(part.tolist() for part in self._features.row(text)))) for text in texts]
        shares = np.array([self._leaves[list(self._leaves_of(row))].mean(axis=0) for row in rows])
        rest = 1 - shares + FLOOR if self._multi_label else 1
        return np.log((shares + FLOOR) / rest), [not row for row in rows]

    def _leaves_of(self, row):
        columns, thresholds, links, roots = self._nodes
        for node in roots:
            while columns[node] != LEAF:
                node = links[node] if row.get(columns[node], 0) > thresholds[node] else node + 1
            yield links[node]
