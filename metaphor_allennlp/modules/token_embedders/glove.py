"""Frozen word vectors that cover the whole file, not only the words of the training data."""

from functools import lru_cache
from itertools import islice
from pathlib import Path

import numpy
import torch
from allennlp.modules import TokenEmbedder
from allennlp.modules.token_embedders.embedding import EmbeddingsTextFile

from metaphor_allennlp.core.corpora.named import lexicon_path
from metaphor_allennlp.core.errors import MetaphorError, error_at
from metaphor_allennlp.modules.token_embedders.word_table import WordTable


@TokenEmbedder.register("glove")
class GloveEmbedder(TokenEmbedder):
    """Embeds each word as its frozen GloVe vector, or as zeros if the file lacks it.

    It takes the `word_keys` indexer, and gives (batch, words, embedding_dim). `pretrained_file` is
    a data name, or a file in GloVe's text format (plain, gzip or zip). Its first `max_words` words
    are kept, in float16, and are saved with the model.
    """

    def __init__(
        self,
        embedding_dim: int,
        pretrained_file: str | None = None,
        max_words: int | None = 100_000,
    ) -> None:
        super().__init__()
        self._dim = embedding_dim
        if pretrained_file is None:  # AllenNLP removes this key when it loads an archive.
            self.table = WordTable([], torch.empty(0, embedding_dim, dtype=torch.float16))
        else:
            path = lexicon_path(pretrained_file)
            self.table = WordTable(*_read(path, path.stat().st_mtime_ns, embedding_dim, max_words))

    def get_output_dim(self) -> int:
        return self._dim

    def forward(
        self, exact: torch.Tensor, lower: torch.Tensor, stripped: torch.Tensor
    ) -> torch.Tensor:
        """(batch, words) keys to (batch, words, embedding_dim)."""
        return self.table(exact, lower, stripped)[0]


@lru_cache(maxsize=1)  # The folds of a cross-validation read the file once.
def _read(
    path: Path, modified: int, width: int, max_words: int | None
) -> tuple[list[str], torch.Tensor]:
    words: list[str] = []
    vectors = []
    with EmbeddingsTextFile(str(path), encoding="utf-8-sig") as file:
        lines = enumerate(file, 2 if file.num_tokens else 1)
        for number, line in islice(((n, text) for n, text in lines if text.strip()), max_words):
            # A few of GloVe 840B's words hold spaces, so only the first line is held to the width.
            word, *values = line.rstrip().rsplit(" ", width if words else -1)
            try:
                vectors.append(numpy.array(values, numpy.float16).reshape(width))
            except ValueError as error:
                cause = f"expected a word and {width} numbers (embedding_dim)"
                raise error_at(path, number, cause) from error
            words.append(word)
    if not words:
        raise MetaphorError(f"{path}: the file is empty")
    return words, torch.from_numpy(numpy.stack(vectors))
