"""A vote of the exports in the folders member-1, member-2 and so on."""

import numpy as np

from .scoring import Scoring, softmax

TIE_BREAK = 1e-9
SMALLEST = 5e-324


def log(values):
    return np.log(np.maximum(values, SMALLEST))


def weighted(members, weights):
    return np.tensordot(weights, members, 1)


def votes(members):
    return np.arange(members.shape[-1]) == members.argmax(axis=-1, keepdims=True)


def shares(supports):
    return supports / supports.sum(axis=-1, keepdims=True)


# From [members, ..., labels] to each label's support.
RULES = {
    "majority": lambda members, weights: weighted(votes(members), weights),
    "average": weighted,
    "product": lambda members, weights: softmax(weighted(log(members), weights)),
    "min": lambda members, _: np.maximum(members.min(axis=0), SMALLEST),
    "max": lambda members, _: members.max(axis=0),
}


class Scorer:
    def __init__(self, folder, described):
        self._rule = RULES[described["rule"]]
        self._weights = np.array(described["weights"], np.float64)
        # For each member, where it has each of the ensemble's labels.
        self._places = described["places"]
        self._members = [
            Scoring(folder.path / f"member-{number + 1}", folder.threads)
            for number in range(len(self._places))
        ]

    def score(self, texts):
        answers, blanks = zip(*(member.answer(texts) for member in self._members))
        members = np.array([answer[:, places] for answer, places in zip(answers, self._places)])
        blank = np.all(blanks, axis=0)
        if not self._members[0].multi_label:
            return log(self._vote(members)), blank
        # Each label is a vote between yes and no. A member's odds are scaled to put its threshold at a half.
        thresholds = [
            np.take(member.multi_label["thresholds"], places)
            for member, places in zip(self._members, self._places)
        ]
        thresholds = np.clip(thresholds, 1e-12, 1 - 1e-12)[:, None]
        yes = self._vote(shares(np.stack([members * (1 - thresholds), (1 - members) * thresholds], -1)))[
            ..., 0
        ]
        return log(yes) - log(1 - yes), blank

    def _vote(self, members):
        """A tie goes to the higher mean probability."""
        supports = shares(self._rule(members, self._weights))
        return (1 - TIE_BREAK) * supports + TIE_BREAK * shares(weighted(members, self._weights))
