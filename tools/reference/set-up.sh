#!/usr/bin/env bash
# Makes the Python environment of the oracles and peers, in FOLDER or out/python. Needs micromamba.
# Usage: set-up.sh [FOLDER]
set -euo pipefail
home="$(realpath --canonicalize-missing "${1:-$(dirname "$0")/../../out/python}")"
cd "$(dirname "$0")/../.."

# PyPI has no gensim for this Python, and its PyTorch brings gigabytes of CUDA.
[ -x "$home/bin/uv" ] || micromamba create --yes --quiet --no-pyc --prefix "$home" --channel conda-forge \
  "python=$(cat .python-version)" gensim=4.4.0 'pytorch=*=cpu_mkl*' uv
"$home/bin/uv" pip install --quiet --system-certs --python "$home/bin/python" --requirement tools/reference/requirements.txt
