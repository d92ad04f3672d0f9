"""How the peers are timed. PyTorch goes on a CUDA GPU if the benchmark runs on a GPU and there is one."""

import os
import statistics
import time

import torch

DEVICE = "cuda" if os.environ.get("BENCH_DEVICE", "cpu") != "cpu" and torch.cuda.is_available() else "cpu"
if DEVICE == "cuda":
    torch.set_default_device(DEVICE)


def clock():
    """The time once all queued work is done."""
    if DEVICE == "cuda":
        torch.cuda.synchronize()
    return time.perf_counter()


def fastest_type():
    """float32 or bfloat16, whichever multiplies an encoder's matrices faster here."""

    def seconds(dtype):
        a, b = torch.ones(1024, 768, dtype=dtype), torch.ones(768, 3072, dtype=dtype)
        return min(seconds_of(torch.matmul, a, b) for _ in range(4))

    return min([torch.float32, torch.bfloat16], key=seconds)


def seconds_of(work, *args):
    start = clock()
    work(*args)
    return clock() - start


def time_prediction(score, job):
    """The seconds of the job's `texts` in batches of `batchSize`, and the median of its `singles`."""
    texts, size = job["texts"], job["batchSize"]

    def run(some):
        for first in range(0, len(some), size):
            score(some[first : first + size])

    run(texts[::5])
    singles = [seconds_of(score, [text]) for text in job["singles"]]
    return {"seconds": seconds_of(run, texts), "latency": statistics.median(singles)}


if __name__ == "__main__":
    print(DEVICE)
