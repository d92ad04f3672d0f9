"""The peers of the scale suite, run in its folder of inputs. Each imports only what it needs.

command TASK: does a whole job, from files to files. `train` comes before `evaluate` and `predict`.
call TASK: prints the seconds of one call.
"""

import json
import os
import pickle
import sys
import time
from pathlib import Path

THREADS = int(os.environ["OMP_NUM_THREADS"])
NGRAMS = {"features": ["words", "chars"], "wordNgrams": 2}


def table(name="data.csv"):
    import pandas

    return pandas.read_csv(name, dtype=str, keep_default_na=False)


def vectors():
    from gensim.models import KeyedVectors

    return KeyedVectors.load_word2vec_format("vectors.bin", binary=True)


def word():
    return json.loads(Path("words.json").read_text("utf8"))[0]


def fit(out, **case):
    from classic_models import pipeline

    data = table()
    Path(out).write_bytes(pickle.dumps(pipeline(case, 1, THREADS).fit(data.text, data.label)))


def train():
    fit("svm.pickle", model="svm", cost=0.25, **NGRAMS)


def predicted():
    data = table()
    return data.assign(predicted=pickle.loads(Path("svm.pickle").read_bytes()).predict(data.text))


def evaluate():
    from sklearn.metrics import classification_report

    data = predicted()
    classification_report(data.label, data.predicted)


def embed(method, out, **options):
    from gensim import models

    model = getattr(models, method)(
        corpus_file="corpus.txt", sg=1, epochs=2, min_count=2, workers=THREADS, **options
    )
    model.wv.save_word2vec_format(out, binary=out.endswith(".bin"))


def intrinsic():
    model = vectors()
    model.evaluate_word_pairs("pairs.tsv")
    model.evaluate_word_analogies("questions.txt")


def scrape():
    import trafilatura

    texts = [trafilatura.extract(page.read_text("utf8")) for page in Path("pages").iterdir()]
    Path("out.jsonl").write_text("\n".join(map(json.dumps, texts)))


def clean():
    from corpus_peers import deduplicate

    deduplicate("data.jsonl", "out.jsonl")


def sheets():
    data = table().drop_duplicates("text").sample(frac=1).assign(label="")
    for annotator in "ab":
        data.to_excel(f"out-{annotator}.xlsx", index=False)


def agree():
    from sklearn.metrics import cohen_kappa_score

    both = table().merge(table("second.csv"), on="id")
    cohen_kappa_score(both.label_x, both.label_y)


COMMANDS = {
    **{task.__name__: task for task in (train, evaluate, intrinsic, scrape, clean, sheets, agree)},
    "logistic": lambda: fit("out.pickle", model="logistic", cost=5, **NGRAMS),
    "forest": lambda: fit("out.pickle", model="forest", features=["words"], trees=20),
    "predict": lambda: predicted().to_csv("out.csv"),
    "word2vec": lambda: embed("Word2Vec", "out.bin"),
    "fasttext": lambda: embed("FastText", "out.vec", sample=1e-4),
    "get": lambda: vectors()[word()],
    "neighbors": lambda: vectors().most_similar(word()),
    "convert": lambda: vectors().save_word2vec_format("out.vec"),
}


def calls():
    import gensim  # noqa: F401
    import numpy
    import openpyxl  # noqa: F401
    import pandas
    from bnunicodenormalizer import Normalizer
    from sklearn import metrics

    data, guesses, normalizer = table(), table("second.csv").label, Normalizer(allow_english=True)
    examples = data[["text", "label", "id"]]
    right, scores = data.label == data.label[0], numpy.sin(numpy.arange(len(data))) ** 2
    return {
        "repair": lambda: [normalizer(one) for text in data.text for one in text.split()],
        "read_csv": table,
        "read_jsonl": lambda: pandas.read_json("data.jsonl", lines=True),
        "read_xlsx": lambda: pandas.read_excel("data.xlsx"),
        "write_csv": lambda: examples.to_csv("out.csv", index=False),
        "write_jsonl": lambda: examples.to_json("out.jsonl", orient="records", lines=True, force_ascii=False),
        "write_xlsx": lambda: examples.to_excel("out.xlsx", index=False),
        "scores": lambda: metrics.precision_recall_fscore_support(data.label, guesses, zero_division=0),
        "kappa": lambda: metrics.cohen_kappa_score(data.label, guesses),
        "roc": lambda: metrics.roc_curve(right, scores, drop_intermediate=False),
        "precision_recall": lambda: metrics.precision_recall_curve(right, scores),
        "read_vectors": vectors,
    }


if sys.argv[1] == "command":
    COMMANDS[sys.argv[2]]()
else:
    call = calls()[sys.argv[2]]
    start = time.perf_counter()
    call()
    print(time.perf_counter() - start)
