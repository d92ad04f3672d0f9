"""The scores of scikit-learn for each [expected, predicted] pair on stdin: lists of labels or label sets."""

import json
import sys
import warnings

from sklearn import metrics, preprocessing

warnings.filterwarnings("ignore", "A single label")


def score(expected, predicted):
    if isinstance(expected[0], list):
        binarizer = preprocessing.MultiLabelBinarizer().fit(expected + predicted)
        labels = list(binarizer.classes_)
        expected, predicted = binarizer.transform(expected), binarizer.transform(predicted)
        confusion = metrics.multilabel_confusion_matrix(expected, predicted).reshape(-1, 4)
        last = {"multiLabel": True, "confusion": confusion.tolist()}
    else:
        labels = sorted({*expected, *predicted})
        last = {"confusion": metrics.confusion_matrix(expected, predicted, labels=labels).tolist()}
    columns = metrics.precision_recall_fscore_support(expected, predicted, zero_division=0)
    names = ("precision", "recall", "f1", "support")
    return {
        "examples": len(expected),
        "accuracy": metrics.accuracy_score(expected, predicted),
        **{
            f"{average}F1": metrics.f1_score(expected, predicted, average=average, zero_division=0)
            for average in ("macro", "micro", "weighted")
        },
        "labels": labels,
        "perLabel": {
            label: {name: float(column[place]) for name, column in zip(names, columns, strict=True)}
            for place, label in enumerate(labels)
        },
        **last,
    }


json.dump([score(*case) for case in json.load(sys.stdin)], sys.stdout)
