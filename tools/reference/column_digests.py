"""SHA-256 of texts and trimmed labels as pandas reads them, for each {path, columns, options} on stdin."""

import hashlib
import json
import sys

import pandas


def joined(table, columns):
    return [" ".join(cell for cell in row if cell.strip()) for row in table[columns].values]


def digests(path, columns, options=None):
    read = pandas.read_excel if path.endswith(".xlsx") else pandas.read_csv
    table = read(path, dtype=str, keep_default_na=False, **(options or {}))
    text, *labels = columns
    texts = joined(table, text) if isinstance(text, list) else table[text]
    cells = [texts, *(table[label].str.strip() for label in labels)]
    return [hashlib.sha256("\0".join(column).encode()).hexdigest() for column in cells]


json.dump([digests(**request) for request in json.load(sys.stdin)], sys.stdout)
