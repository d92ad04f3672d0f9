"""For a JSON list of texts on stdin, prints TextBlob's {polarities, seconds} and its {lexicon} file."""

import json
import sys
import time

from textblob import en

texts = json.load(sys.stdin)
en.sentiment("warm up")
start = time.perf_counter()
# What TextBlob(text).sentiment calls, without the cost of making the objects.
polarities = [en.sentiment(text)[0] for text in texts]
print(
    json.dumps(
        {"polarities": polarities, "seconds": time.perf_counter() - start, "lexicon": en.sentiment.path}
    )
)
