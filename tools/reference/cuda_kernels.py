"""Prints, as JSON, the CUDA kernels that ONNX Runtime registers for the named operators at opset 18.

Usage: cuda_kernels.py OPERATOR... It needs onnxruntime-gpu at the product's version, and CUDA's libraries.
Each operator has the type variables of its inputs and, for each kernel, the types that they may take.
"""

import json
import sys

import onnxruntime
from onnxruntime.capi.onnxruntime_pybind11_state import get_all_operator_schema, get_all_opkernel_def

OPSET = 18
TYPES = {f"tensor({name})": name for name in ["float", "int32", "int64", "bool"]}

schemas = [schema for schema in get_all_operator_schema() if schema.domain == ""]
kernels = [k for k in get_all_opkernel_def() if k.provider == "CUDAExecutionProvider" and k.domain == ""]


def describe(name):
    versions = [schema for schema in schemas if schema.name == name and schema.since_version <= OPSET]
    schema = max(versions, key=lambda one: one.since_version)
    allowed = [
        {key: [TYPES[one] for one in types if one in TYPES] for key, types in kernel.type_constraints.items()}
        for kernel in kernels
        if kernel.op_name == name
        and kernel.version_range[0] <= schema.since_version <= kernel.version_range[1]
    ]
    return {
        "inputs": [TYPES.get(parameter.typeStr, parameter.typeStr) for parameter in schema.inputs],
        "kernels": sorted({str(k): k for k in allowed if all(k.values())}.values(), key=str),
    }


operators = {name: describe(name) for name in sorted(sys.argv[1:])}
print(
    json.dumps({"version": onnxruntime.__version__, "opset": OPSET, "operators": operators}, sort_keys=True)
)
