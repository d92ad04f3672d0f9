"""Reads the files of an export."""

import json
from pathlib import Path

import numpy as np

DTYPES = {"F32": "<f4", "F16": "<f2", "I32": "<i4", "U8": "u1"}


class Folder:
    def __init__(self, path, threads):
        self.path = Path(path)
        self.threads = threads

    def json(self, name):
        return json.loads((self.path / name).read_text(encoding="utf-8"))

    def arrays(self, part):
        """A safetensors file: the length of a JSON header, the header, and the arrays' bytes."""
        content = (self.path / f"{part}.safetensors").read_bytes()
        start = 8 + int.from_bytes(content[:8], "little")
        header = json.loads(content[8:start])
        header.pop("__metadata__", None)
        data = memoryview(content)[start:]
        return {
            name: np.frombuffer(data[slice(*array["data_offsets"])], DTYPES[array["dtype"]]).reshape(
                array["shape"]
            )
            for name, array in header.items()
        }

    def graph(self, name="model"):
        """A function from the named inputs of an ONNX graph to its logits."""
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = self.threads or 0
        session = onnxruntime.InferenceSession(self.path / "onnx" / f"{name}.onnx", options)
        return lambda inputs: session.run(["logits"], inputs)[0]
