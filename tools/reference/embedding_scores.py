"""Scores any tool's word vectors on similarity and analogy tests, and prints the scores as JSON.

Usage: embedding_scores.py VECTORS english|bengali DATA_FOLDER

Only words of the training vocabulary count, so every tool answers the same questions.
"""

import gzip
import json
import sys
import unicodedata
from pathlib import Path

import numpy as np
from fasttext_program import listed_words, word_vectors
from scipy.stats import spearmanr

FASTTEXT_MAGIC = (793712314).to_bytes(4, "little")


def read_vectors(path):
    stanford_words = path.with_name("vocab.txt")
    if stanford_words.exists():
        words = [line.split(" ")[0] for line in stanford_words.read_text("utf8").splitlines()]
        return words, np.fromfile(path).reshape(2, len(words), -1).sum(axis=0)[:, :-1]
    with path.open("rb") as file:
        is_fasttext = file.read(4) == FASTTEXT_MAGIC
    if is_fasttext:
        words = [word for word in listed_words(path) if word != "</s>"]
        return words, np.array(word_vectors(path, words))
    from gensim.models import KeyedVectors

    vectors = KeyedVectors.load_word2vec_format(path, binary=True)
    return vectors.index_to_key, vectors.vectors


def rows_of(path):
    data = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    lines = unicodedata.normalize("NFC", data.decode("utf-8-sig")).lower().splitlines()
    return [line.split() for line in lines if line and line[0] not in "#:"]


def similarity(unit, index, path):
    pairs = [(index[a], index[b], float(x)) for a, b, x in rows_of(path) if a in index and b in index]
    return spearmanr([unit[a] @ unit[b] for a, b, _ in pairs], [x for _, _, x in pairs]).statistic


def analogies(unit, index, paths):
    """3CosAdd accuracy."""
    rows = [row for path in paths for row in rows_of(path) if len(row) == 4]
    questions = np.array([[index[word] for word in row] for row in rows if all(w in index for w in row)])
    right = 0
    for batch in np.array_split(questions, len(questions) // 256 + 1):
        a, b, c, d = batch.T
        cosines = (unit[b] - unit[a] + unit[c]) @ unit.T
        np.put_along_axis(cosines, batch[:, :3], -np.inf, axis=1)
        right += (cosines.argmax(axis=1) == d).sum()
    return right / len(questions)


def main(path, language, data):
    words, vectors = read_vectors(Path(path))
    unit = (vectors / np.linalg.norm(vectors, axis=1, keepdims=True)).astype(np.float32)
    index = {word: row for row, word in enumerate(words)}
    if language == "bengali":
        files = [f for f in Path(data, "bengali/word-analogy").glob("*.txt*") if f.name != "LICENSE.txt"]
        return {"analogies": analogies(unit, index, files)}
    folder = Path(data, "english/word-eval")
    return {
        "WordSim-353": similarity(unit, index, folder / "wordsim353.tsv"),
        "SimLex-999": similarity(unit, index, folder / "simlex999.txt"),
        "analogies": analogies(unit, index, [folder / "questions-words.txt"]),
    }


if __name__ == "__main__":
    print(json.dumps(main(*sys.argv[1:])))
