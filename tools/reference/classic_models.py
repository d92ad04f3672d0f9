"""Trains and scores scikit-learn's classic models.

With no argument, reads {train, test, cases} from stdin, where an example is [words, label] and a case holds
our options. Prints, for each case, the test accuracy with each of its `seeds`.
With TRAIN.jsonl TEST.jsonl CASE THREADS, runs one case from raw text, and prints its accuracy.
"""

import json
import sys

from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline, make_union
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeClassifier


def pipeline(case, seed, threads, **reading):
    def vectorizer(**options):
        if case.get("weighting") == "counts":
            return CountVectorizer(**options, **reading)
        return TfidfVectorizer(sublinear_tf=True, **options, **reading)

    blocks = {
        "words": vectorizer(ngram_range=(1, case.get("wordNgrams", 1)), token_pattern=r"\S+"),
        "chars": vectorizer(analyzer="char_wb", ngram_range=(2, 5)),
    }
    cost = case.get("cost", 1)
    model = {
        "naive-bayes": MultinomialNB(),
        "svm": LinearSVC(C=cost, random_state=seed),
        "logistic": LogisticRegression(C=cost, max_iter=1000),
        "tree": DecisionTreeClassifier(random_state=seed),
        "forest": RandomForestClassifier(case.get("trees", 100), random_state=seed, n_jobs=threads),
    }[case["model"]]
    return make_pipeline(make_union(*(blocks[name] for name in case["features"])), model)


def accuracy(model, train, test):
    return model.fit(*zip(*train, strict=True)).score(*zip(*test, strict=True))


def read(path):
    with open(path, encoding="utf-8") as file:
        return [(row["text"], row["label"]) for row in map(json.loads, file)]


if __name__ == "__main__" and len(sys.argv) > 1:
    print(accuracy(pipeline(json.loads(sys.argv[3]), 1, int(sys.argv[4])), *map(read, sys.argv[1:3])))
elif __name__ == "__main__":
    job = json.load(sys.stdin)
    print(
        [
            [
                accuracy(pipeline(case, seed, 2, lowercase=False), job["train"], job["test"])
                for seed in range(case["seeds"])
            ]
            for case in job["cases"]
        ]
    )
