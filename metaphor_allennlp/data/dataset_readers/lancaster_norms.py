"""Words and their Lancaster norms, for training the regressors."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import torch
from allennlp.data import DatasetReader, Instance, Token, TokenIndexer
from allennlp.data.fields import TensorField, TextField

from metaphor_allennlp.core.corpora.named import lexicon_path
from metaphor_allennlp.core.errors import MetaphorError
from metaphor_allennlp.core.lexicons.norms import read_norms
from metaphor_allennlp.data import hub
from metaphor_allennlp.data.token_indexers.keys import word_key

_PART = re.compile(r"(.+?)(?:/fold([0-4]))?/(train|dev|test)")


@DatasetReader.register("lancaster_norms")
class NormsReader(DatasetReader):
    """Makes one instance for each word of the Lancaster norms, with its 11 `norms`.

    It reads `lancaster` or a file, whole or as `NAME/train|dev|test` or `NAME/fold0..4/...`.

    A fifth of the words are the test set. The others make five folds, one of which is dev. A word's
    part depends on the word alone, so it is the same for every encoder. With `vocabulary_of`, only
    the words in that encoder's vocabulary are read.
    """

    def __init__(
        self,
        token_indexers: dict[str, TokenIndexer],
        vocabulary_of: str | None = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self._token_indexers = token_indexers
        self._vocabulary_of = vocabulary_of

    def _read(self, file_path: str | Path) -> Iterator[Instance]:
        named = None if Path(file_path).is_file() else _PART.fullmatch(str(file_path))
        norms = read_norms(lexicon_path(named[1] if named else str(file_path)))
        known = (
            hub.load_tokenizer(self._vocabulary_of).get_vocab() if self._vocabulary_of else norms
        )
        words = [
            word
            for word in norms
            if word in known and (not named or _part(word, int(named[2] or 0)) == named[3])
        ]
        if not words:
            raise MetaphorError(f"{file_path}: holds none of the encoder's words")
        for word in words:
            yield self.text_to_instance(word, norms[word])

    def text_to_instance(self, word: str, norms: Sequence[float] | None = None) -> Instance:
        instance = Instance({"tokens": TextField([Token(word)])})
        if norms is not None:
            instance.add_field("norms", TensorField(torch.tensor(norms)))
        return instance

    def apply_token_indexers(self, instance: Instance) -> None:
        instance["tokens"].token_indexers = self._token_indexers


def _part(word: str, dev_fold: int) -> str:
    rest, fifth = divmod(word_key(word), 5)
    return "test" if fifth == 0 else "dev" if rest % 5 == dev_fold else "train"
