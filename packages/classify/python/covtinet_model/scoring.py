"""From a folder's scorer to its probabilities."""

import importlib

import numpy as np

from .folder import Folder


def softmax(logits):
    odds = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return odds / odds.sum(axis=-1, keepdims=True)


class Scoring:
    def __init__(self, path, threads):
        folder = Folder(path, threads)
        described = folder.json("covtinet.json")
        self.labels = described["labels"]
        self.multi_label = described.get("multiLabel")
        self._prior = described.get("prior")
        self._calibration = described.get("calibration")
        # Each scorer is a module with a class `Scorer`, which imports only the packages that it needs.
        module = importlib.import_module(f".{described['scorer']}", __package__)
        self._scorer = module.Scorer(folder, described)

    def answer(self, texts):
        """[texts, labels], and for each text whether the model knows nothing in it."""
        logits, blank = self._scorer.score(texts)
        logits = np.asarray(logits, np.float64)
        blank = np.asarray(blank, bool)
        if self._calibration:
            logits = logits * self._calibration["scales"] + self._calibration["shifts"]
        probabilities = np.exp(-np.logaddexp(0, -logits)) if self.multi_label else softmax(logits)
        if self._prior:
            probabilities[blank] = self._prior
        return probabilities, blank
