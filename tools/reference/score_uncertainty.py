"""SciPy's interval of the first model on stdin, and its paired permutation test against the second.

Usage: score_uncertainty.py METRIC RESAMPLES. A model is a list of folds, each with `expected`, and
`predicted` for each seed. With several folds or seeds, SciPy's resamples of each fold are averaged, and the
rest is its t distribution.
"""

import json
import sys

import numpy as np
from scipy import stats

metric, resamples = sys.argv[1], int(sys.argv[2])
first, second = json.load(sys.stdin)
rng = np.random.default_rng(1)
labels = sorted({str(label) for fold in first for one in fold["expected"] for label in np.atleast_1d(one)})


def indicators(answers):
    return np.array([np.isin(labels, one) for one in answers])


def score(truth, guess):
    """Both are [..., texts, labels]."""
    if metric == "accuracy":
        return (truth == guess).all(-1).mean(-1)
    right, total = (truth & guess).sum(-2), truth.sum(-2) + guess.sum(-2)
    if metric == "microF1":
        return 2 * right.sum(-1) / total.sum(-1)
    return (2 * right / np.maximum(total, 1)).sum(-1) / (total > 0).sum(-1)


def resample(one, other):
    truth = indicators(one["expected"])
    texts = np.arange(len(truth))
    # A row number stands for an answer: the first model's, then the second's.
    seeds = [indicators(a + b) for a, b in zip(one["predicted"], other["predicted"], strict=True)]

    def mean(rows, axis):
        return np.mean([score(truth[rows % len(truth)], answers[rows]) for answers in seeds], 0)

    common = {"n_resamples": resamples, "vectorized": True, "rng": rng}
    pair = (texts, texts + len(truth))
    return (
        [[score(truth, answers[rows]) for answers in seeds] for rows in pair],
        stats.bootstrap((texts,), mean, method="percentile", **common),
        stats.permutation_test(
            pair, lambda a, b, axis: mean(a, axis) - mean(b, axis), permutation_type="samples", **common
        ),
    )


def with_seeds(draws, *models):
    variances = np.array([stats.sem(scores) ** 2 for scores in models])
    total = draws.var(ddof=1) + variances.sum()
    welch = (len(models[0]) - 1) * variances.sum() ** 2 / (variances**2).sum()
    return stats.t(np.floor(welch * total / variances.sum()), scale=np.sqrt(total))


by_fold, bootstraps, tests = zip(*map(resample, first, second), strict=True)
own, rival = np.mean(by_fold, 0)
if len(first) == 1 and len(own) == 1:
    interval, p_value = bootstraps[0].confidence_interval, tests[0].pvalue
else:
    drawn = np.mean([one.bootstrap_distribution for one in bootstraps], 0)
    by_chance = np.mean([one.null_distribution for one in tests], 0)
    interval = own.mean() + np.array(with_seeds(drawn, own).interval(0.95))
    p_value = 2 * with_seeds(by_chance, own, rival).sf(abs(own.mean() - rival.mean()))
json.dump({"score": own.mean(), "interval": list(interval), "pValue": float(p_value)}, sys.stdout)
