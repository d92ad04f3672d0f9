"""Labels raw texts with a model that `covtinet export` wrote, as CovTiNet itself does."""

import numpy as np

from .scoring import Scoring

__all__ = ["Model"]


class Model:
    """The export in `folder`. `threads` limits those of ONNX Runtime, which by default takes one a core."""

    def __init__(self, folder, threads=None):
        self._scoring = Scoring(folder, threads)
        self.labels = self._scoring.labels

    def probabilities(self, texts):
        """An array of [texts, labels]."""
        if isinstance(texts, str):
            raise TypeError("Give a list of texts, not one text.")
        texts = list(texts)
        for place, text in enumerate(texts):
            if not isinstance(text, str):
                raise TypeError(f"Text {place} is a {type(text).__name__}, not a str.")
        if not texts:
            return np.zeros((0, len(self.labels)))
        return self._scoring.answer(texts)[0]

    def predict(self, texts):
        """For each text, its likeliest `label` and all `scores`, and if several may apply, `labels`."""
        return [self._decide(row) for row in self.probabilities(texts)]

    def _decide(self, row):
        label = self.labels[row.argmax()]
        prediction = {"label": label, "scores": dict(zip(self.labels, row.tolist()))}
        if rule := self._scoring.multi_label:
            chosen = [self.labels[place] for place in np.flatnonzero(row >= rule["thresholds"])]
            prediction["labels"] = chosen or ([label] if rule["atLeastOne"] else [])
        return prediction
