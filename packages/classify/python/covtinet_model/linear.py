"""The SVM, logistic regression, naive Bayes and shrunk models."""

from .batches import in_batches
from .features import Features


class Scorer:
    def __init__(self, folder, described):
        self._features = Features(folder, described["features"])
        self._graph = folder.graph()

    def score(self, texts):
        return in_batches(texts, self._score_batch)

    def _score_batch(self, texts):
        inputs, blank = self._features.inputs(texts)
        return self._graph(inputs), blank
