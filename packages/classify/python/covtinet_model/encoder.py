"""A pretrained encoder's layers and n-grams under one head."""

from .batches import in_batches, token_inputs
from .features import Features
from .text import Reader, nfc
from .tokens import open_tokenizer

# A letter of Linear B, which no vocabulary has.
UNKNOWN_LETTER = "\U00010000"


class Scorer:
    def __init__(self, folder, described):
        self._reader = Reader(folder, described["reading"])
        self._tokenize = open_tokenizer(folder, described["reading"]["maxLength"])
        self._empty_ids = set(self._tokenize(UNKNOWN_LETTER))
        self._features = Features(folder, described["features"])
        self._graph = folder.graph()

    def score(self, texts):
        return in_batches(texts, self._score_batch)

    def _score_batch(self, texts):
        rows = [self._tokenize(nfc(self._reader.clean(text))) for text in texts]
        inputs, blank = self._features.inputs(texts)
        blank &= [self._empty_ids.issuperset(row) for row in rows]
        return self._graph(inputs | token_inputs(rows)), blank
