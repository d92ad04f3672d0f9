"""Asks fastText's own program, which must be on the PATH, about a model."""

import subprocess


def _lines(*args, stdin=b""):
    return subprocess.run(
        ["fasttext", *args], input=stdin, capture_output=True, check=True
    ).stdout.splitlines()


def listed_words(path):
    """The model's words that are valid UTF-8, in its order."""
    entries = [line.rsplit(b" ", 2) for line in _lines("dump", path, "dict")[1:]]
    words = [word.decode(errors="replace") for word, _, kind in entries if kind == b"word"]
    return [word for word in words if "\ufffd" not in word]


def word_vectors(path, words):
    """Each word's vector, to the five significant digits that the program prints."""
    lines = _lines("print-word-vectors", path, stdin="\n".join(words).encode())
    return [[float(value) for value in line.split()[1:]] for line in lines]
