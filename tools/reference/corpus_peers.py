"""Times the peers of the corpus tools, and prints {seconds, …} as JSON.

extract JOB: trafilatura on the `pages` of JOB, `rounds` times. Also gives its `texts`.
deduplicate IN OUT: datasketch's MinHash LSH on a JSON Lines file.
normalize FILE: bnunicodenormalizer on each word of a text file.
"""

import json
import sys
import time
from pathlib import Path


def extract(path):
    import trafilatura

    job = json.loads(Path(path).read_text("utf8"))
    for _ in range(job["rounds"]):
        start = time.perf_counter()
        texts = [trafilatura.extract(page, include_comments=False) or "" for page in job["pages"]]
    return {"seconds": time.perf_counter() - start, "texts": texts}


def deduplicate(source, out):
    from datasketch import MinHash, MinHashLSH

    index, empty = MinHashLSH(threshold=0.8, num_perm=128), MinHash(num_perm=128)
    with open(source, encoding="utf8") as lines, open(out, "w", encoding="utf8") as kept:
        for number, line in enumerate(lines):
            words = json.loads(line)["text"].lower().split()
            signature = empty.copy()
            signature.update_batch(
                [" ".join(run).encode() for run in zip(words, words[1:], words[2:], strict=False)]
            )
            if not index.query(signature):
                index.insert(number, signature, check_duplication=False)
                kept.write(line)
    return {}


def normalize(path):
    from bnunicodenormalizer import Normalizer

    normalizer, words = Normalizer(allow_english=True), Path(path).read_text("utf8").split()
    start = time.perf_counter()
    for word in words:
        normalizer(word)
    return {"seconds": time.perf_counter() - start}


if __name__ == "__main__":
    task = {"extract": extract, "deduplicate": deduplicate, "normalize": normalize}[sys.argv[1]]
    print(json.dumps(task(*sys.argv[2:])))
