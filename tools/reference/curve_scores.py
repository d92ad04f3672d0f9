"""The curves and tests of scikit-learn and SciPy, for each [applies, scores, other] on stdin."""

import json
import sys

import numpy as np
from scipy import stats
from sklearn import calibration, metrics


def answers(applies, scores, other):
    false_rates, true_rates, _ = metrics.roc_curve(applies, scores, drop_intermediate=False)
    precisions, recalls, _ = metrics.precision_recall_curve(applies, scores)
    shares, probabilities = calibration.calibration_curve(applies, scores, n_bins=8)
    differ = np.not_equal(applies, other)
    return [
        *false_rates,
        *true_rates,
        metrics.roc_auc_score(applies, scores),
        *precisions[-2::-1],
        *recalls[-2::-1],
        metrics.average_precision_score(applies, scores),
        *shares,
        *probabilities,
        metrics.brier_score_loss(applies, scores),
        stats.binomtest(int(np.sum(differ & applies)), int(differ.sum())).pvalue,
        metrics.cohen_kappa_score(applies, other),
    ]


json.dump([answers(*case) for case in json.load(sys.stdin)], sys.stdout)
