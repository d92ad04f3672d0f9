"""A fine-tuned transformer, run by ONNX Runtime or by Transformers."""

import numpy as np

from .batches import in_batches, token_inputs
from .text import Reader
from .tokens import cut, open_tokenizer, well_formed


def open_with_transformers(folder, max_length):
    import torch
    from transformers import AutoModelForSequenceClassification, AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(folder.path)
    model = AutoModelForSequenceClassification.from_pretrained(folder.path)

    @torch.inference_mode()
    def run(inputs):
        return model(**{name: torch.from_numpy(array) for name, array in inputs.items()}).logits.numpy()

    return lambda text: cut(tokenizer(well_formed(text), verbose=False).input_ids, max_length), run


class Scorer:
    def __init__(self, folder, described):
        reading = described["reading"]
        self._reader = Reader(folder, reading)
        self._unknown_id = described.get("unknownId")
        self._lexicon = None
        if described["lexicon"]:
            from .tweets import Lexicon

            self._lexicon = Lexicon(folder)
        if described["format"] == "hf":
            self._tokenize, self._run = open_with_transformers(folder, reading["maxLength"])
        else:
            self._tokenize = open_tokenizer(folder, reading["maxLength"])
            self._run = folder.graph()

    def score(self, texts):
        return in_batches(texts, self._score_batch)

    def _score_batch(self, texts):
        rows = [self._tokenize(self._reader.clean(text)) for text in texts]
        inputs = token_inputs(rows)
        blank = np.array([all(token == self._unknown_id for token in row[1:-1]) for row in rows])
        if self._lexicon:
            inputs["lexicon"] = np.array([self._lexicon.count(text) for text in texts], np.float32)
            blank &= ~inputs["lexicon"].any(axis=1)
        return self._run(inputs), blank
