"""Words to an encoder's pieces. It imports neither AllenNLP nor transformers."""

from collections.abc import Sequence
from typing import cast

import ftfy
from tokenizers import Tokenizer


def mended(word: str) -> str:
    return word if word.isascii() else ftfy.fix_text(word, normalization="NFKC")


def split_words(tokenizer: Tokenizer, unknown: int, words: Sequence[str]) -> list[list[int]]:
    """The piece ids of each word. A word that has none, being empty or invisible, is unknown."""
    tokenizer.encode_special_tokens = True  # A `[SEP]` or `<s>` in a user's text stays text.
    tokenizer.no_padding()
    tokenizer.no_truncation()
    encodable = [word.encode("utf-8", "replace").decode("utf-8") for word in words]
    encoding = tokenizer.encode(encodable, is_pretokenized=True, add_special_tokens=False)
    pieces: list[list[int]] = [[] for _ in words]
    owners = cast(list[int], encoding.word_ids)  # Only special pieces have none.
    for word, piece in zip(owners, encoding.ids, strict=True):
        pieces[word].append(piece)
    return [ids or [unknown] for ids in pieces]
