"""A text's token ids."""

import re


def well_formed(text):
    """A tokenizer takes no half of a surrogate pair."""
    return re.sub("[\ud800-\udfff]", "\ufffd", text)


def cut(ids, max_length):
    """A longer text loses its end, but not its last separator."""
    return ids if len(ids) <= max_length else [*ids[: max_length - 1], ids[-1]]


def open_tokenizer(folder, max_length):
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(str(folder.path / "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.no_truncation()
    return lambda text: cut(tokenizer.encode(well_formed(text)).ids, max_length)
