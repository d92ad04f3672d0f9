"""A network that has learnt a vector for each word, or run of words, of its `vocab.json`."""

from .batches import in_batches, token_inputs
from .text import Reader


class Scorer:
    def __init__(self, folder, described):
        self._reader = Reader(folder, described["reading"])
        self._max_length = described["reading"]["maxLength"]
        self._term_words = described["termWords"]
        self._id_of = {term: place for place, term in enumerate(folder.json("vocab.json"))}
        self._graph = folder.graph()

    def score(self, texts):
        return in_batches(texts, self._score_batch)

    def _score_batch(self, texts):
        rows = [self._ids(text) or [0] for text in texts]
        return self._graph(token_inputs(rows)), [not any(row) for row in rows]

    def _ids(self, text):
        words = self._reader.words(text)[: self._max_length]
        return [self._id_of.get(" ".join(words[at : at + self._term_words]), 0) for at in range(len(words))]
