"""Trains a few-shot classifier and scores it. Usage: few_shot_peers.py PEER TRAIN TEST ENCODER THREADS

Prints the accuracy, the processor seconds of training and of prediction, and the saved model's bytes.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import pandas as pd
import torch

MAX_TOKENS = 128


def setfit(train, folder, encoder, _threads, *, bfloat16=False):
    from datasets import Dataset
    from setfit import SetFitModel, Trainer, TrainingArguments

    def precision():
        # Cached casts would go stale as the weights learn.
        return torch.autocast("cpu", torch.bfloat16, enabled=bfloat16, cache_enabled=False)

    def fit():
        model = SetFitModel.from_pretrained(encoder)
        model.model_body.max_seq_length = MAX_TOKENS
        args = TrainingArguments(
            output_dir=str(folder / "run"),
            num_iterations=10,
            save_strategy="no",
            report_to="none",
            show_progress_bar=False,
        )
        data = Dataset.from_dict({"text": list(train.text), "label": list(train.code)})
        with precision():
            Trainer(model=model, args=args, train_dataset=data).train()
        model.model_body.save(str(folder / "model"))

        def predict(texts):
            with precision():
                return [int(label) for label in model.predict(texts, use_labels=False)]

        return predict

    return fit


def model2vec(train, folder, encoder, _threads):
    from model2vec.distill import distill
    from sklearn.linear_model import LogisticRegressionCV
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import Normalizer

    # Users download static vectors that are ready, so making them is not timed.
    static = distill(encoder)
    static.save_pretrained(folder / "model")

    def fit():
        head = make_pipeline(Normalizer(), LogisticRegressionCV(Cs=[1, 10, 100], cv=3, max_iter=1000))
        head.fit(static.encode(list(train.text)), train.code)
        return lambda texts: list(head.predict(static.encode(texts)))

    return fit


def fasttext(train, folder, _encoder, threads):
    def spaced(text):
        return " ".join(re.findall(r"\w+|[^\w\s]", text.lower()))

    def run(*args, **options):
        return subprocess.run(
            ["fasttext", *map(str, args)], capture_output=True, check=True, text=True, **options
        )

    def fit():
        (folder / "model").mkdir()
        lines = (
            f"__label__{code} {spaced(text)}\n" for text, code in zip(train.text, train.code, strict=True)
        )
        (folder / "train.txt").write_text("".join(lines))
        # Its default of 5 passes learns nothing from so few rows.
        settings = ["-epoch", 100, "-lr", 0.5, "-minn", 2, "-maxn", 5, "-bucket", 100000, "-dim", 50]
        run(
            "supervised",
            "-input",
            folder / "train.txt",
            "-output",
            folder / "model/m",
            "-thread",
            threads,
            *settings,
        )
        (folder / "model/m.vec").unlink()

        def predict(texts):
            answers = run(
                "predict", folder / "model/m.bin", "-", input="".join(f"{spaced(text)}\n" for text in texts)
            )
            return [int(line.removeprefix("__label__")) for line in answers.stdout.split()]

        return predict

    return fit


PEERS = {
    "SetFit": setfit,
    "SetFit, bfloat16": lambda *args: setfit(*args, bfloat16=True),
    "model2vec": model2vec,
    "fastText": fasttext,
}


def timed(work):
    before = sum(os.times()[:4])
    result = work()
    return result, sum(os.times()[:4]) - before


def main(peer, train_file, test_file, encoder, threads):
    torch.set_num_threads(int(threads))
    train, test = (pd.read_csv(file, dtype=str, keep_default_na=False) for file in (train_file, test_file))
    train["code"], labels = pd.factorize(train.label)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        predict, training = timed(PEERS[peer](train, folder, encoder, threads))
        answers, prediction = timed(lambda: predict(list(test.text)))
        size = sum(file.stat().st_size for file in (folder / "model").rglob("*") if file.is_file())
    accuracy = float((labels[answers] == test.label).mean())
    print(json.dumps({"accuracy": accuracy, "training": training, "prediction": prediction, "bytes": size}))


if __name__ == "__main__":
    main(*sys.argv[1:])
