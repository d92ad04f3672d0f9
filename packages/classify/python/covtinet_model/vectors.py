"""Word vectors as a model stores them. An unlisted word gets the mean of its character n-grams' vectors."""

import re
import unicodedata

import numpy as np

COMPOSED = {"\u09a1\u09bc": "\u09dc", "\u09a2\u09bc": "\u09dd", "\u09af\u09bc": "\u09df"}


def buckets_of(word, shortest, longest, buckets):
    """fastText's subwords: FNV-1a over the sign-extended UTF-8 bytes of each n-gram of <word>."""
    if word == "</s>":
        return []
    letters = [
        "\ufffd".encode() if "\ud800" <= letter <= "\udfff" else letter.encode() for letter in f"<{word}>"
    ]
    found = []
    for first in range(len(letters)):
        value = 0x811C9DC5
        for size, letter in enumerate(letters[first : first + longest], 1):
            for byte in letter:
                value = (value ^ (byte - 256 if byte > 127 else byte)) * 0x01000193 & 0xFFFFFFFF
            is_bracket = size == 1 and first in (0, len(letters) - 1)
            if size >= shortest and not is_bracket:
                found.append(value % buckets)
    return found


def respell(word, composed_nukta):
    """Spells a word's Bengali as the vectors' corpus did."""
    word = re.sub("[\u0980-\u09ff]+", lambda run: unicodedata.normalize("NFC", run[0]), word)
    return re.sub("|".join(COMPOSED), lambda pair: COMPOSED[pair[0]], word) if composed_nukta else word


class Vectors:
    def __init__(self, arrays):
        self._arrays = arrays
        self.width = arrays["rows"].shape[1]
        text = arrays["wordText"].tobytes()
        starts = (2 * arrays["wordStarts"]).tolist()
        # Backwards, so that the first of equal words is found.
        self._row_of = {
            text[starts[row] : starts[row + 1]].decode("utf-16-le", "surrogatepass"): row
            for row in reversed(range(len(starts) - 1))
        }

    def look_up(self, word):
        """The word's vector, or None if nothing is known of it."""
        if word in self._row_of:
            return self._arrays["rows"][self._row_of[word]].astype(np.float32)
        if len(self._arrays.get("bucketIds", ())) == 0:
            return None
        *ngrams, composed_nukta = self._arrays["ngrams"].tolist()
        buckets = np.array(buckets_of(respell(word, composed_nukta), *ngrams), np.int32)
        ids = self._arrays["bucketIds"]
        places = np.searchsorted(ids, buckets).clip(max=len(ids) - 1)
        places = places[ids[places] == buckets]
        if len(places) == 0:
            return None
        # Four-bit codes stand for (code - 7.5) * step. Four bytes hold values 0-3 low and values 4-7 high.
        quads = self._arrays["bucketCodes"][places].reshape(len(places), -1, 4)
        codes = np.concatenate([quads & 15, quads >> 4], axis=2).reshape(len(places), -1)[:, : self.width]
        return (self._arrays["bucketSteps"][places] @ (codes - 7.5) / len(buckets)).astype(np.float32)
