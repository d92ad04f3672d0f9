"""Times Transformers on PyTorch, in bfloat16 where that is faster.

Usage: transformers_speed.py TASK JOB.json THREADS

train    {model, classes, warmUp, batches: [{texts, targets}]} -> the mean seconds of a step
predict  {model, texts, singles, batchSize} -> the seconds of all the texts, and of one
job      {model, classes, epochs, learningRate, train, test} -> the seconds and the accuracy
"""

import json
import sys
from pathlib import Path

import torch
from peer_device import DEVICE, clock, fastest_type, time_prediction
from transformers import AutoModelForSequenceClassification, AutoTokenizer, get_linear_schedule_with_warmup
from transformers.trainer_pt_utils import get_length_grouped_indices

BATCH = 16

task, job, threads = sys.argv[1], json.loads(Path(sys.argv[2]).read_text()), int(sys.argv[3])
torch.set_num_threads(threads)
dtype = fastest_type()
tokenizer = AutoTokenizer.from_pretrained(job["model"])


def encode(texts):
    return tokenizer(texts, padding=True, truncation=True, return_tensors="pt")


def learner(rate):
    model = AutoModelForSequenceClassification.from_pretrained(job["model"], num_labels=job["classes"])
    optimizer = torch.optim.AdamW(model.to(DEVICE).train().parameters(), lr=rate, fused=True)

    def step(inputs, targets):
        with torch.autocast(DEVICE, dtype, enabled=dtype != torch.float32):
            loss = model(**inputs, labels=torch.tensor(targets)).loss
        loss.backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1)
        optimizer.step()
        optimizer.zero_grad()

    return model, optimizer, step


def train():
    _, _, step = learner(3e-5)
    ends = []
    for inputs, targets in [(encode(batch["texts"]), batch["targets"]) for batch in job["batches"]]:
        step(inputs, targets)
        ends.append(clock())
    return {"seconds": (ends[-1] - ends[job["warmUp"] - 1]) / (len(ends) - job["warmUp"])}


def scorer(model):
    model.to(DEVICE, dtype).eval()
    return torch.inference_mode()(lambda texts: model(**encode(texts)).logits.float().softmax(-1).tolist())


def predict():
    score = scorer(AutoModelForSequenceClassification.from_pretrained(job["model"]))
    return time_prediction(score, job)


def whole_job():
    """As the Trainer does it with group_by_length."""
    torch.manual_seed(1)
    start = clock()
    model, optimizer, step = learner(job["learningRate"])
    texts, targets = job["train"]["texts"], job["train"]["targets"]
    lengths = [len(ids) for ids in tokenizer(texts, truncation=True)["input_ids"]]
    steps = job["epochs"] * -(-len(texts) // BATCH)
    schedule = get_linear_schedule_with_warmup(optimizer, steps // 10, steps)
    for _ in range(job["epochs"]):
        order = get_length_grouped_indices(lengths, BATCH)
        for first in range(0, len(order), BATCH):
            rows = order[first : first + BATCH]
            step(encode([texts[row] for row in rows]), [targets[row] for row in rows])
            schedule.step()
    seconds = clock() - start
    score, test = scorer(model), job["test"]
    found = [
        row
        for first in range(0, len(test["texts"]), BATCH)
        for row in score(test["texts"][first : first + BATCH])
    ]
    right = sum(row.index(max(row)) == target for row, target in zip(found, test["targets"], strict=True))
    return {"seconds": seconds, "accuracy": right / len(found)}


result = {"train": train, "predict": predict, "job": whole_job}[task]()
print(json.dumps({**result, "name": f"PyTorch in {str(dtype).removeprefix('torch.')}"}))
