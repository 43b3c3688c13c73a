"""Turns words into an encoder's inputs. The embedding table stays here, in NumPy."""

from collections.abc import Sequence
from pathlib import Path

import numpy
from tokenizers import Tokenizer, pre_tokenizers

from metaphor_allennlp.detection.engines.fast.backend import FastPathError
from metaphor_allennlp.detection.engines.pieces import split_words

_MASKED = -1e9


def read_tokenizer(folder: Path) -> Tokenizer:
    """The encoder's tokenizer, set to give each word a leading space, as in training."""
    try:
        tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    except Exception as error:  # The library raises no narrower class.
        raise FastPathError(f"{folder / 'tokenizer.json'} cannot be read ({error})") from error
    if isinstance(tokenizer.pre_tokenizer, pre_tokenizers.ByteLevel):
        tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=True)
    return tokenizer


class Embedding:
    def __init__(
        self, tokenizer: Tokenizer, table: numpy.ndarray, positions: numpy.ndarray
    ) -> None:
        self._tokenizer, self._table, self._positions = tokenizer, table, positions
        tokenizer.no_padding()
        self._opening, self._closing = tokenizer.encode("").ids
        names = map(tokenizer.token_to_id, ("<unk>", "[UNK]"))
        self._unknown = next((number for number in names if number is not None), self._closing)

    def split(self, words: Sequence[str]) -> list[list[int]]:
        return split_words(self._tokenizer, self._unknown, words)

    def __call__(self, sequences: list[list[int]]) -> tuple[numpy.ndarray, ...]:
        """The padded embeddings, special pieces included, the position embeddings and a mask."""
        longest = max(map(len, sequences)) + 2
        ids = numpy.full((len(sequences), longest), self._closing)
        mask = numpy.zeros((len(sequences), 1, longest, longest), numpy.float32)
        for row, sequence in enumerate(sequences):
            ids[row, : len(sequence) + 1] = [self._opening, *sequence]
            mask[row, ..., len(sequence) + 2 :] = _MASKED
        return self._table[ids], self._positions[:longest], mask
