"""Runs what `covtinet export` wrote. Usage: exported_model.py predict|read, with {folder, texts} on stdin.

`predict` loads the model by the first lines of Python in the folder's own README.
"""

import contextlib
import io
import json
import re
import sys
import warnings
from pathlib import Path

job = json.load(sys.stdin)
folder = Path(job["folder"])
lines = re.search(r"```python\n(.*?)```", (folder / "README.md").read_text(encoding="utf-8"), re.DOTALL)[1]
names = {}
with contextlib.redirect_stdout(io.StringIO()):
    exec(lines.replace("path/to/this/folder", str(folder)), names)

with warnings.catch_warnings(record=True) as heard:
    warnings.simplefilter("always", UserWarning)
    if sys.argv[1] == "predict":
        results = names["model"].predict(job["texts"])
    else:
        from covtinet_model.folder import Folder
        from covtinet_model.text import Reader

        files = Folder(folder, None)
        reader = Reader(files, files.json("covtinet.json")["features"])
        results = [reader.words(text) for text in job["texts"]]
json.dump({"results": results, "warnings": [str(warning.message) for warning in heard]}, sys.stdout)
