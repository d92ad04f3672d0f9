"""A network over word vectors, which reads unlisted words by their letters."""

import math
from functools import lru_cache

import numpy as np

from .batches import in_batches, mask_of, padded
from .text import Reader, first_units
from .vectors import Vectors, buckets_of


class Corrections:
    """What fine-tuning adds to a word's vectors: a narrow row for each of its character n-grams, widened."""

    def __init__(self, arrays, settings):
        self._arrays = arrays
        self._settings = settings
        self._row_of = {bucket: row for row, bucket in enumerate(arrays["buckets"].tolist())}

    def of(self, word):
        read = first_units(word, self._settings["maxWordLength"])
        buckets = buckets_of(read, *(self._settings[name] for name in ("minN", "maxN", "buckets")))
        rows = self._arrays["rows"][[self._row_of[bucket] for bucket in buckets if bucket in self._row_of]]
        return self._arrays["widen"] @ rows.sum(axis=0) / math.sqrt(max(1, len(buckets)))


class Scorer:
    def __init__(self, folder, described):
        self._reader = Reader(folder, described["reading"])
        self._max_length = described["reading"]["maxLength"]
        tables = [folder.arrays(part) for part in described["vectors"]]
        self._embeddings = [(Vectors(arrays), arrays["centre"]) for arrays in tables]
        settings = described.get("corrections")
        self._corrections = settings and Corrections(folder.arrays("corrections"), settings)
        self._graph = folder.graph("from_vectors")
        self._read_word = lru_cache(2**15)(self._read_word)

    def score(self, texts):
        return in_batches(texts, self._score_batch)

    def _score_batch(self, texts):
        rows = [
            list(map(self._read_word, self._reader.words(text)[: self._max_length] or [""])) for text in texts
        ]
        vectors = padded([[vector for vector, _ in row] for row in rows], np.float32)
        blank = [not any(is_known for _, is_known in row) for row in rows]
        return self._graph({"vectors": vectors, "attention_mask": mask_of(rows)}), blank

    def _read_word(self, word):
        """The word's vectors side by side, each centred and of length √width, and whether any is known."""
        parts = []
        is_known = False
        for vectors, centre in self._embeddings:
            found = vectors.look_up(word)
            is_known |= found is not None and word != ""
            centred = np.zeros_like(centre) if found is None else found - centre
            parts.append(centred * (math.sqrt(len(centre)) / (np.linalg.norm(centred) or 1)))
        joined = np.concatenate(parts)
        return (joined + self._corrections.of(word) if self._corrections else joined), is_known
