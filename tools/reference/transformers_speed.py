"""Times Transformers on PyTorch. Prints the mean seconds of a training step, or the seconds of a prediction.

train JOB THREADS: JOB holds {model, classes, warmUp, batches: [{texts, targets}]}.
predict JOB THREADS: JOB holds {model, texts, batchSize}.
"""

import json
import sys
from pathlib import Path

import torch
from peer_device import DEVICE, clock
from transformers import AutoModelForSequenceClassification, AutoTokenizer

task, job, threads = sys.argv[1], json.loads(Path(sys.argv[2]).read_text()), int(sys.argv[3])
torch.set_num_threads(threads)
tokenizer = AutoTokenizer.from_pretrained(job["model"])


def encode(texts):
    return tokenizer(texts, padding=True, truncation=True, return_tensors="pt")


def train():
    model = (
        AutoModelForSequenceClassification.from_pretrained(job["model"], num_labels=job["classes"])
        .to(DEVICE)
        .train()
    )
    optimizer = torch.optim.AdamW(model.parameters(), lr=3e-5, fused=True)
    batches = [(encode(batch["texts"]), torch.tensor(batch["targets"])) for batch in job["batches"]]
    ends = []
    for inputs, targets in batches:
        model(**inputs, labels=targets).loss.backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1)
        optimizer.step()
        optimizer.zero_grad()
        ends.append(clock())
    return (ends[-1] - ends[job["warmUp"] - 1]) / (len(ends) - job["warmUp"])


@torch.inference_mode()
def predict():
    model = AutoModelForSequenceClassification.from_pretrained(job["model"]).to(DEVICE)
    texts, size = job["texts"], job["batchSize"]
    model(**encode(texts[:size]))
    start = clock()
    for first in range(0, len(texts), size):
        model(**encode(texts[first : first + size])).logits.softmax(-1)
    return clock() - start


print(json.dumps({"train": train, "predict": predict}[task]()))
