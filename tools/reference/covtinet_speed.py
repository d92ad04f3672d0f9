"""Times a PyTorch network over word vectors, in float32 and in bfloat16, and gives the faster.

Usage: covtinet_speed.py train|predict JOB.json THREADS

The job holds the vocabulary, the training batches and the raw texts; the vectors lie beside it.
"""

import json
import re
import resource
import sys
import unicodedata
from contextlib import nullcontext
from functools import partial

import torch
from covtinet_model import CovTiNet, pad
from peer_device import DEVICE, clock, fastest_type
from safetensors.torch import load_file
from torch.nn import functional as F
from word_networks import WordNetwork

WARM_UP_STEPS = 3
BENGALI_WORD = re.compile("[\u0980-\u09e3]+")

library_megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e6
mode, path, threads = sys.argv[1:]
torch.set_num_threads(int(threads))
with open(path, encoding="utf-8") as file:
    job = json.load(file)
tables = list(load_file(job["vectors"], device=DEVICE).values())
if job["kind"] in ("covtinet", "acnn"):
    attends = job["settings"]["attention"]
    model = CovTiNet(tables, job["classes"], position=attends, attention=attends)
else:
    model = WordNetwork(*tables, job["classes"], job["kind"], **job["settings"])


def train(precision):
    optimizer = torch.optim.Adam(
        [weight for weight in model.parameters() if weight.requires_grad], fused=True
    )
    for step, batch in enumerate(job["batches"]):
        if step == WARM_UP_STEPS:
            start = clock()
        optimizer.zero_grad()
        with precision():
            loss = F.cross_entropy(model(*pad(batch["texts"])), torch.tensor(batch["targets"]))
        loss.backward()
        optimizer.step()
    return (clock() - start) / (len(job["batches"]) - WARM_UP_STEPS)


@torch.inference_mode()
def predict(precision):
    """In batches of 32, sorted by length."""
    model.eval()
    ids = {word: index for index, word in enumerate(job["words"])}

    def run(texts):
        start = clock()
        words = (BENGALI_WORD.findall(unicodedata.normalize("NFC", text))[:256] for text in texts)
        rows = sorted(([ids.get(word, 0) for word in text] or [0] for text in words), key=len)
        with precision():
            for first in range(0, len(rows), 32):
                model(*pad(rows[first : first + 32])).softmax(-1).tolist()
        return clock() - start

    run(job["texts"][:256])
    return run(job["texts"])


precisions = {"float32": nullcontext}
if fastest_type() == torch.bfloat16:
    precisions["bfloat16"] = partial(torch.autocast, DEVICE, torch.bfloat16)
work = {"train": train, "predict": predict}[mode]
seconds, name = min((work(precision), name) for name, precision in precisions.items())
print(json.dumps({"seconds": seconds, "name": f"PyTorch in {name}", "library": library_megabytes}))
