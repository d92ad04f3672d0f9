"""Answers from Python's Transformers. The job comes as JSON on stdin, and the answer goes to stdout.

tokenize  {model, texts, maxLength?, options?} -> the token ids of each text
predict   {model, texts} -> {labels, logits} of a sequence classifier
sentences {model, texts} -> the vectors of sentence-transformers
layers    {model, texts} -> for each text, the mean of each hidden layer over its tokens
gradients {model, task, head, ids, targets, out}: loads the weights in the file `head` over the model's, and
          saves the gradients of the loss, in float64, to `out` -> {logits, loss, rounding}. `rounding` is how
          far each gradient moves when PyTorch computes in float32.
"""

import json
import sys

import torch
import transformers
from safetensors.torch import load_file, save_file


def tokenize(model, texts, maxLength=None, options=None):
    tokenizer = transformers.AutoTokenizer.from_pretrained(model, **(options or {}))
    return tokenizer(texts, truncation=maxLength is not None, max_length=maxLength)["input_ids"]


@torch.inference_mode()
def predict(model, texts):
    tokenizer = transformers.AutoTokenizer.from_pretrained(model)
    classifier, report = transformers.AutoModelForSequenceClassification.from_pretrained(
        model, output_loading_info=True
    )
    assert not report["missing_keys"] and not report["unexpected_keys"], report
    logits = classifier(**tokenizer(texts, padding=True, truncation=True, return_tensors="pt")).logits
    return {"labels": list(classifier.config.id2label.values()), "logits": logits.tolist()}


def sentences(model, texts):
    from sentence_transformers import SentenceTransformer

    encoder = SentenceTransformer(model, device="cpu", model_kwargs={"dtype": torch.float32})
    return encoder.encode(texts).tolist()


@torch.inference_mode()
def layers(model, texts):
    tokenizer = transformers.AutoTokenizer.from_pretrained(model)
    encoder = transformers.AutoModel.from_pretrained(model, dtype=torch.float32)

    def means(text):
        ids = torch.tensor([tokenizer(text)["input_ids"]])
        result = encoder(ids, output_hidden_states=True)
        return [
            states[0].mean(0).tolist() for states in [*result.hidden_states[:-1], result.last_hidden_state]
        ]

    return [means(text) for text in texts]


def padded(rows, filler):
    return torch.nn.utils.rnn.pad_sequence([torch.tensor(row) for row in rows], True, filler)


def gradients(model, task, head, ids, targets, out):
    is_masked = task == "MaskedLM"
    settings = {} if is_masked else {"num_labels": max(targets) + 1}
    network = getattr(transformers, f"AutoModelFor{task}").from_pretrained(
        model, dtype=torch.float64, **settings
    )
    assert not network.load_state_dict(load_file(head), strict=False).unexpected_keys
    inputs = {
        "input_ids": padded(ids, network.config.pad_token_id),
        "attention_mask": padded([[1] * len(row) for row in ids], 0),
        "labels": padded(targets, -100) if is_masked else torch.tensor(targets),
    }
    if is_masked and network.config.model_type == "longformer":
        inputs["global_attention_mask"] = padded([[1] + [0] * (len(row) - 1) for row in ids], 0)

    def backward():
        network.zero_grad()
        result = network(**inputs)
        result.loss.backward()
        weights = network.named_parameters(remove_duplicate=False)
        return result, {
            name: w.grad.to(torch.float32, copy=True) for name, w in weights if w.grad is not None
        }

    result, slopes = backward()
    network.float()
    rounding = {name: (slope - slopes[name]).norm().item() for name, slope in backward()[1].items()}
    if not is_masked:
        (table,) = (
            name for name in slopes if name.endswith(("word_embeddings.weight", "tok_embeddings.weight"))
        )
        slopes[table] = slopes[table][list(dict.fromkeys(token for row in ids for token in row))]
    save_file(slopes, out)
    logits = None if is_masked else result.logits.tolist()
    return {"logits": logits, "loss": result.loss.item(), "rounding": rounding}


jobs = {job.__name__: job for job in [tokenize, predict, sentences, layers, gradients]}
print(json.dumps(jobs[sys.argv[1]](**json.load(sys.stdin))))
