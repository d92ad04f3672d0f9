"""gensim, fastText, SciPy and scikit-learn on vector files, as test oracles and benchmark peers.

Usage: vector_files.py TASK [ARGUMENT...]. Oracles read a JSON list of jobs on stdin and print the results.
"""

import json
import sys


def load(path, kind):
    if kind == "fasttext":
        from gensim.models.fasttext import load_facebook_vectors

        return load_facebook_vectors(path)
    from gensim.models import KeyedVectors

    return KeyedVectors.load_word2vec_format(
        path, binary=kind == "binary", no_header=kind == "glove", unicode_errors="backslashreplace"
    )


def read(path, kind, unseen=()):
    """Every word's vector, then those of the unseen words."""
    if kind == "fasttext-tool":
        from fasttext_program import listed_words, word_vectors

        words = [*listed_words(path), *unseen]
        return list(zip(words, word_vectors(path, words), strict=True))
    model = load(path, kind)
    return [[word, model.get_vector(word).tolist()] for word in [*model.index_to_key, *unseen]]


def query(path, kind, words):
    model = load(path, kind)
    a, b, c = words
    return {
        "neighbors": model.most_similar(a),
        "similarity": float(model.similarity(a, b)),
        "3cosadd": model.most_similar(positive=[b, c], negative=[a]),
        "3cosmul": model.most_similar_cosmul(positive=[b, c], negative=[a]),
    }


def evaluate(path, kind, pairs, analogies, limit, case_sensitive):
    """gensim's own scores, which use SciPy's correlations. For 3CosMul, its query is swapped."""
    model = load(path, kind)
    settings = {"restrict_vocab": limit, "case_insensitive": not case_sensitive}
    pearson, spearman, unknown = model.evaluate_word_pairs(pairs, **settings)

    def tallies():
        sections = model.evaluate_word_analogies(analogies, **settings)[1]
        return [{"correct": len(s["correct"]), "known": len(s["correct"] + s["incorrect"])} for s in sections]

    def by_cosmul(positive, negative, topn, restrict_vocab):
        scores = model.most_similar_cosmul(positive, negative, topn=None)[:restrict_vocab]
        return [(model.index_to_key[index], 0) for index in (-scores).argsort()[: topn + 3]]

    cos_add = tallies()
    model.most_similar = by_cosmul
    return {
        "pearson": float(pearson[0]),
        "spearman": float(spearman[0]),
        "unknownShare": unknown / 100,
        "cosAdd": cos_add,
        "cosMul": tallies(),
    }


def pca(rows, components):
    from sklearn.decomposition import PCA

    fitted = PCA(components, svd_solver="full").fit(rows)
    return {"mean": fitted.mean_.tolist(), "basis": fitted.components_.T.ravel().tolist()}


def time_load(path, kind, word):
    return float(load(path, kind)[word][0])


def time_analogies(path, kind, analogies):
    return len(load(path, kind).evaluate_word_analogies(analogies)[1][-1]["correct"])


if __name__ == "__main__":
    task, *arguments = sys.argv[1:]
    run = {f.__name__: f for f in (read, query, evaluate, pca, time_load, time_analogies)}[task]
    json.dump(run(*arguments) if arguments else [run(**job) for job in json.load(sys.stdin)], sys.stdout)
