"""Prepares a text as in training. The patterns, in `text-rules.json`, are written from CovTiNet's own."""

import re
import struct
import unicodedata
import warnings
from functools import lru_cache


def nfc(text):
    return unicodedata.normalize("NFC", text)


def code_units(text):
    """CovTiNet hashes and measures words in UTF-16."""
    encoded = text.encode("utf-16-le", "surrogatepass")
    return struct.unpack(f"<{len(encoded) // 2}H", encoded)


def first_units(text, count):
    return text.encode("utf-16-le", "surrogatepass")[: 2 * count].decode("utf-16-le", "surrogatepass")


def substitutions(rules):
    """A function that makes each [pattern, replacement] in turn."""
    compiled = [(re.compile(pattern), replacement) for pattern, replacement in rules]

    def substitute(text):
        for pattern, replacement in compiled:
            text = pattern.sub(replacement, text)
        return text

    return substitute


def until_stable(change, text):
    while (changed := change(text)) != text:
        text = changed
    return text


class Folding:
    """Gives each word one spelling: repaired, in NFC and in lower case."""

    def __init__(self, rules):
        self._clear = substitutions(rules["clearing"])
        self._unpile = substitutions(rules["unpiling"])
        self._respell = substitutions(rules["spelling"])
        self._join = substitutions(rules["joining"])
        self._unjoin = substitutions(rules["idleJoiners"])
        self._finish = substitutions(rules["finishing"])
        self._run, self._letter, self._styled, self._cased = (
            re.compile(rules[name]) for name in ("bengaliRun", "bengaliLetter", "styled", "cased")
        )

    def fold(self, text):
        return until_stable(self._fold_once, text)

    def _fold_once(self, text):
        repaired = until_stable(self._repair_once, self._clear(text))
        plain = self._styled.sub(
            lambda styled: unicodedata.normalize("NFKC", styled[0]), self._join(repaired)
        )
        return self._finish(self._cased.sub(lambda letters: letters[0].lower(), self._unjoin(plain)))

    def _repair_once(self, text):
        return self._run.sub(self._repair_run, nfc(self._unpile(text)))

    def _repair_run(self, run):
        return self._respell(run[0]) if self._letter.search(run[0]) else run[0]


class Reader:
    """`reading` has the preset, as `normalize`, and any `stopWords` and `link`."""

    def __init__(self, folder, reading):
        self._preset = reading["normalize"]
        everything = folder.json("text-rules.json")
        rules = everything["presets"][self._preset]
        self._space = re.compile(everything["space"])
        self._stop_words = set(everything["stopWords"] if reading.get("stopWords") else ())
        self._folding = Folding(rules)
        self._break, self._token, self._letter = (
            re.compile(rules[name]) for name in ("runBreak", "token", "bengaliLetter")
        )
        self._read_run = lru_cache(2**17)(self._read_run)
        self._prepare = lambda text: text
        if self._preset.startswith("tweet"):
            from .tweets import Tweets

            tweets = Tweets(everything["tweets"], reading.get("link", "URL"))
            self._prepare = tweets.strict if self._preset == "tweet-strict" else tweets.masked

    def words(self, text):
        """The words that a model of n-grams or word vectors reads."""
        if self._preset == "none":
            words = filter(None, self._space.split(text))
            return [
                word
                for word in words
                if not self._stop_words or self._folding.fold(word) not in self._stop_words
            ]
        words = self._find_words(self._prepare(text))
        if self._preset == "bclean":
            words = filter(self._letter.match, words)
        return [word for word in words if word not in self._stop_words]

    def clean(self, text):
        """The text that a transformer's tokenizer reads."""
        return (
            self._prepare(text)
            if self._preset in ("none", "tweet", "tweet-v1")
            else " ".join(self.words(text))
        )

    def _find_words(self, text):
        for run in filter(None, self._break.split(text)):
            words, is_unspaced = self._read_run(run)
            if is_unspaced and self._preset != "bclean":
                warnings.warn(
                    "A text has a script without spaces, such as Chinese or Thai. CovTiNet splits that by a "
                    "dictionary, and this export does not, so their scores may differ.",
                    stacklevel=1,
                )
            yield from words

    def _read_run(self, run):
        """A token's first group is a script without spaces, and its second a symbol that may repeat."""
        tokens = list(self._token.finditer(self._folding.fold(run)))
        return [token[2] or token[0] for token in tokens], any(len(token[1] or "") > 1 for token in tokens)
