"""The n-grams and mean word vectors of a text, as one sparse row."""

import math
from collections import Counter
from functools import lru_cache

import numpy as np

from .batches import padded
from .text import Reader, code_units, first_units
from .vectors import Vectors

BITS = 0xFFFFFFFF
START = 0x811C9DC5
MAX_WORD_LENGTH = 100


def extend_hash(value, unit):
    mixed = (value ^ unit) * 0x9E3779B1 & BITS
    return (mixed << 13 | mixed >> 19) & BITS


@lru_cache(2**17)
def hash_word(word):
    value = START
    for unit in code_units(word):
        value = extend_hash(value, unit)
    return value


@lru_cache(2**17)
def char_hashes(word, shortest, longest):
    points = [ord(character) for character in f" {first_units(word, MAX_WORD_LENGTH)} "]
    hashes = []
    for first in range(len(points)):
        value = START
        for size, point in enumerate(points[first : first + longest], 1):
            value = extend_hash(value, point)
            if size >= shortest:
                hashes.append(value)
    return hashes


def word_ngrams(words, settings):
    for end in range(len(words)):
        value = 0
        for word in reversed(words[max(0, end + 1 - settings["wordNgrams"]) : end + 1]):
            value = extend_hash(value, hash_word(word))
            yield value


def char_ngrams(words, settings):
    for word in words:
        yield from char_hashes(word, *settings["charNgrams"])


class Ngrams:
    def __init__(self, arrays, walk, settings):
        self.width = len(arrays["hashes"])
        self._column_of = dict(zip(arrays["hashes"].view("<u4").tolist(), range(self.width)))
        self._idf = arrays.get("idf")
        self._walk = walk
        self._settings = settings

    def row(self, words):
        counts = Counter(map(self._column_of.get, self._walk(words, self._settings)))
        counts.pop(None, None)
        columns = np.array(list(counts), np.int64)
        values = np.array(list(counts.values()), np.float64)
        if not counts or self._settings["weighting"] == "counts":
            return columns, values
        if self._settings["weighting"] == "scaled":
            return columns, values / math.sqrt(len(words))
        values = (1 + np.log(values)) * self._idf[columns]
        # Rounded where CovTiNet rounds, since a tree compares these with its thresholds.
        return columns, values.astype(np.float32).astype(np.float64) / np.linalg.norm(values)


class MeanVector:
    def __init__(self, arrays):
        self._vectors = Vectors(arrays)
        self.width = self._vectors.width

    def row(self, words):
        found = [vector for vector in map(self._vectors.look_up, words) if vector is not None]
        total = sum(found, np.zeros(self.width))
        columns = np.flatnonzero(total)
        return columns, total[columns] / (np.linalg.norm(total) or 1)


class Features:
    def __init__(self, folder, settings):
        self._reader = Reader(folder, settings)
        walks = {"words": word_ngrams, "chars": char_ngrams}
        self._blocks = [
            Ngrams(folder.arrays(name), walks[name], settings)
            if name in walks
            else MeanVector(folder.arrays(name))
            for name in dict.fromkeys(settings["features"])
        ]

    def row(self, text):
        """The columns that are not zero, and their values."""
        words = self._reader.words(text)
        columns, values, start = [], [], 0
        for block in self._blocks:
            own_columns, own_values = block.row(words)
            columns.append(start + own_columns)
            values.append(own_values)
            start += block.width
        return np.concatenate(columns), np.concatenate(values).astype(np.float32)

    def inputs(self, texts):
        """What a graph takes of these texts, and which of them have no feature."""
        columns, values = zip(*map(self.row, texts))
        inputs = {"feature_ids": padded(columns, np.int64), "feature_values": padded(values, np.float32)}
        return inputs, np.array([len(row) == 0 for row in columns])
