"""Runs reference scripts one after another, so that PyTorch and Transformers are imported once.

Usage: serve.py FOLDER. Each line on stdin is a JSON list of a script and its arguments. The script reads
FOLDER/input and writes FOLDER/output, and then a byte goes to descriptor 3. A failure ends the process.
"""

import json
import os
import runpy
import sys
from pathlib import Path

folder = Path(sys.argv[1])
for request in sys.stdin:
    sys.argv = json.loads(request)
    with (
        open(folder / "input", encoding="utf-8") as sys.stdin,
        open(folder / "output", "w", encoding="utf-8") as sys.stdout,
    ):
        runpy.run_path(sys.argv[0], run_name="__main__")
    sys.stdout = sys.__stdout__
    os.write(3, b".")
