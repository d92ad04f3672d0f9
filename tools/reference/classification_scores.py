"""scikit-learn's scores for each [expected, predicted] pair of label lists on stdin."""

import json
import sys
import warnings

from sklearn import metrics

warnings.filterwarnings("ignore", "A single label")


def score(expected, predicted):
    labels = sorted({*expected, *predicted})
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
        "confusion": metrics.confusion_matrix(expected, predicted, labels=labels).tolist(),
    }


json.dump([score(*case) for case in json.load(sys.stdin)], sys.stdout)
