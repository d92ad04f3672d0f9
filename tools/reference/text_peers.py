"""Peers of the text benchmarks, each at its fastest ordinary setting: python text_peers.py JOB FILE."""

import functools
import sys


def normalize(path):
    from bnunicodenormalizer import Normalizer

    normalizer = Normalizer(allow_english=True)
    # It takes one word at a time, so anyone with a corpus would remember its answers.
    repair = functools.cache(lambda word: normalizer(word)["normalized"] or "")
    with open(path, encoding="utf-8") as lines:
        for line in lines:
            print(" ".join(map(repair, line.split())))


def read(path, engine):
    import pandas

    if path.endswith(".xlsx"):
        table = pandas.read_excel(path, engine=engine, dtype=str)
    elif path.endswith(".jsonl"):
        table = pandas.read_json(path, engine=engine, lines=True)
    else:
        table = pandas.read_csv(path, engine=engine, sep="\t" if ".tsv" in path else ",", dtype=str)
    print(len(table["text"].tolist()))


{"normalize": normalize, "read": read}[sys.argv[1]](*sys.argv[2:])
