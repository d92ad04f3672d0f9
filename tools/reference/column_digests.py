"""SHA-256 of table columns as pandas reads them, for each {path, columns, options} on stdin."""

import hashlib
import json
import sys

import pandas


def digests(path, columns, options=None):
    read = pandas.read_excel if path.endswith(".xlsx") else pandas.read_csv
    table = read(path, dtype=str, keep_default_na=False, **(options or {}))
    return [hashlib.sha256("\0".join(table[column]).encode()).hexdigest() for column in columns]


json.dump([digests(**request) for request in json.load(sys.stdin)], sys.stdout)
