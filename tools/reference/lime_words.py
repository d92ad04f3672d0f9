"""Explains texts with LIME, for a model that the caller holds. Each line in either direction is JSON.

The caller sends {text, label}. This answers {texts}, is sent their probabilities, and then gives {without,
seconds}: the text less the three words that speak most for the label, and the processor time that LIME itself
took.
"""

import json
import sys
import time

import numpy as np
from lime.lime_text import LimeTextExplainer

# LIME's own pattern cuts Bengali words at their vowel signs.
BETWEEN_WORDS = r"[^\w\u0980-\u09ff\u200c\u200d]+"
SAMPLES = 1000


def predict(texts):
    print(json.dumps({"texts": texts}), flush=True)
    return np.array(json.loads(sys.stdin.readline()))


while line := sys.stdin.readline():
    request = json.loads(line)
    label = request["label"]
    start = time.process_time()
    explainer = LimeTextExplainer(split_expression=BETWEEN_WORDS, random_state=0)
    found = explainer.explain_instance(request["text"], predict, labels=[label], num_samples=SAMPLES)
    seconds = time.process_time() - start
    strongest = sorted(found.as_map()[label], key=lambda pair: -pair[1])[:3]
    without = found.domain_mapper.indexed_string.inverse_removing([word for word, _ in strongest])
    print(json.dumps({"without": without, "seconds": seconds}), flush=True)
