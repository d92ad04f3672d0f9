"""Trains word vectors with gensim or fastText, from a tokenised text file to a saved file.

Usage: embedding_peers.py gensim|fasttext CORPUS OUT SETTINGS_JSON
"""

import json
import os
import sys


def train_gensim(corpus, out, settings):
    from gensim.models import FastText, Word2Vec

    options = {
        "corpus_file": corpus,
        "sg": int(settings["architecture"] == "skipgram"),
        "vector_size": settings["dim"],
        "window": settings["window"],
        "epochs": settings["epochs"],
        "min_count": settings["minCount"],
        "negative": settings["negative"],
        "sample": settings["sample"],
        "alpha": settings["learningRate"],
        "seed": settings["seed"],
        "workers": settings["threads"],
    }
    # 0.5 is the exponent that the fastText tool draws its negatives with.
    model = Word2Vec(**options) if settings["method"] == "word2vec" else FastText(ns_exponent=0.5, **options)
    model.wv.save_word2vec_format(out, binary=out.endswith(".bin"))


def train_fasttext(corpus, out, settings):
    options = {
        "input": corpus,
        # The program adds the extension, and also writes the vectors as text beside the model.
        "output": out.removesuffix(".bin"),
        "dim": settings["dim"],
        "ws": settings["window"],
        "epoch": settings["epochs"],
        "minCount": settings["minCount"],
        "neg": settings["negative"],
        "t": settings["sample"],
        "lr": settings["learningRate"],
        "seed": settings["seed"],
        "thread": settings["threads"],
        "verbose": 0,
    }
    flags = [part for name, value in options.items() for part in (f"-{name}", str(value))]
    os.execvp("fasttext", ["fasttext", settings["architecture"], *flags])


if __name__ == "__main__":
    tool, corpus, out, settings = sys.argv[1:]
    {"gensim": train_gensim, "fasttext": train_fasttext}[tool](corpus, out, json.loads(settings))
