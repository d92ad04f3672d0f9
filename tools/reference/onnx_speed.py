"""Times ONNX Runtime in Python with 8-bit weights. Usage: onnx_speed.py JOB.json THREADS

The job is {model, texts, singles, batchSize}, where the model is a folder for Transformers. It is exported,
fused and quantised with ONNX Runtime's own tools, and left where transformers.js looks for it.
"""

import json
import os
import sys
from pathlib import Path

os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import onnx
import onnxruntime
import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from onnxruntime.transformers.optimizer import optimize_model
from peer_device import time_prediction
from transformers import AutoModelForSequenceClassification, AutoTokenizer

job, threads = json.loads(Path(sys.argv[1]).read_text()), int(sys.argv[2])
tokenizer = AutoTokenizer.from_pretrained(job["model"])
quantized = Path(job["model"], "onnx", "model_quantized.onnx")
INPUTS = ["input_ids", "attention_mask"]


def convert():
    model = AutoModelForSequenceClassification.from_pretrained(
        job["model"], attn_implementation="eager"
    ).eval()
    sample = tokenizer(["a short text", "and one that is longer"], padding=True, return_tensors="pt")
    plain = quantized.with_name("plain.onnx")
    plain.parent.mkdir(exist_ok=True)
    torch.onnx.export(
        model,
        tuple(sample[name] for name in INPUTS),
        plain,
        input_names=INPUTS,
        output_names=["logits"],
        dynamic_axes={name: {0: "batch", 1: "length"} for name in INPUTS},
        dynamo=False,
    )
    sizes = {"num_heads": model.config.num_attention_heads, "hidden_size": model.config.hidden_size}
    fused = optimize_model(str(plain), "bert", opt_level=0, **sizes)
    print(fused.get_fused_operator_statistics(), file=sys.stderr)
    fused.save_model_to_file(str(plain))
    types = {"DefaultTensorType": onnx.TensorProto.FLOAT}
    quantize_dynamic(plain, quantized, weight_type=QuantType.QInt8, extra_options=types)
    plain.unlink()


if not quantized.exists():
    convert()
options = onnxruntime.SessionOptions()
options.intra_op_num_threads = threads
session = onnxruntime.InferenceSession(quantized, options)


def score(texts):
    inputs = tokenizer(texts, padding=True, truncation=True, return_tensors="np")
    return session.run(None, {name: inputs[name] for name in INPUTS})


print(json.dumps({**time_prediction(score, job), "name": "ONNX Runtime in 8 bits"}))
