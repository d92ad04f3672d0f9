"""Labels each line of standard input with an exported model. Usage: predict.py EXPORT < texts.txt"""

import json
import sys
from itertools import batched

folder = sys.argv[1]
sys.path.insert(0, folder)
from covtinet_model import Model  # noqa: E402

model = Model(folder)
sys.stdin.reconfigure(encoding="utf-8-sig")
for lines in batched(sys.stdin, 256, strict=False):
    for prediction in model.predict(line.rstrip("\n") for line in lines):
        print(json.dumps(prediction))
