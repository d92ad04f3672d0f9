"""Puts PyTorch on a CUDA GPU if the benchmark runs on a GPU and there is one."""

import os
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


if __name__ == "__main__":
    print(DEVICE)
