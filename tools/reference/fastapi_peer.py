"""A classifier behind FastAPI, set up for speed. Run it with uvicorn, as fastapi_peer:app.

PEER_MODEL is the folder of an onnx export, or a .jsonl file on which to train scikit-learn's form of our SVM.
"""

import os
import sys

from fastapi import FastAPI
from fastapi.responses import JSONResponse
from pydantic import BaseModel


def exported(folder):
    sys.path.insert(0, folder)
    from covtinet_model import Model

    return Model(folder).predict


def scikit_learn(file):
    from classic_models import pipeline, read

    case = {"model": "svm", "features": ["words", "chars"], "wordNgrams": 2, "cost": 0.25}
    model = pipeline(case, 1, 1).fit(*zip(*read(file), strict=True))
    return lambda texts: [{"label": label} for label in model.predict(texts).tolist()]


class Request(BaseModel):
    texts: list[str]


source = os.environ["PEER_MODEL"]
predict = (scikit_learn if source.endswith(".jsonl") else exported)(source)
app = FastAPI()


# Such short work is faster on the event loop than in FastAPI's threads. A ready response skips its encoder.
@app.post("/predict")
async def answer(request: Request):
    return JSONResponse({"predictions": predict(request.texts)})
