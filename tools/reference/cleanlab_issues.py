"""Ranks a CSV's rows from the most suspect, by cleanlab over a TF-IDF logistic regression in five folds.

Usage: cleanlab_issues.py FILE words|chars. `chars` adds word pairs and character n-grams, and weakens the
penalty, as our own logistic regression does. Prints the rows' positions as JSON.
"""

import csv
import json
import sys

import numpy as np
from cleanlab.rank import get_label_quality_scores
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_predict
from sklearn.pipeline import make_union

# scikit-learn's own pattern cuts Bengali words at their vowel signs.
WORD = r"[\w\u0980-\u09ff]+"

path, features = sys.argv[1:]
with open(path, encoding="utf-8-sig", newline="") as file:
    rows = list(csv.DictReader(file))
labels = np.unique([row["label"] for row in rows], return_inverse=True)[1]

if features == "words":
    vectorizer = TfidfVectorizer(token_pattern=WORD, sublinear_tf=True)
    model = LogisticRegression(max_iter=1000)
else:
    vectorizer = make_union(
        TfidfVectorizer(token_pattern=WORD, ngram_range=(1, 2), sublinear_tf=True),
        TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 5), sublinear_tf=True),
    )
    model = LogisticRegression(C=5, max_iter=1000)

matrix = vectorizer.fit_transform([row["text"] for row in rows])
probabilities = cross_val_predict(model, matrix, labels, cv=5, method="predict_proba")
print(json.dumps(np.argsort(get_label_quality_scores(labels, probabilities)).tolist()))
