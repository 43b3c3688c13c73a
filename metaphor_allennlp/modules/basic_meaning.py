"""A word's basic meaning, from an encoder that never trains, so each word is encoded once."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import accumulate, islice
from typing import Any

import torch
from allennlp.common import Registrable
from allennlp.common.checks import ConfigurationError
from allennlp.common.util import is_distributed
from torch.nn.utils.rnn import pad_sequence

from metaphor_allennlp.core.corpora.named import lexicon_path
from metaphor_allennlp.core.lexicons.senses import read_definitions
from metaphor_allennlp.core.text.languages import language_named
from metaphor_allennlp.core.text.normalising import lookup_key
from metaphor_allennlp.data.token_indexers.keys import word_key
from metaphor_allennlp.data.token_indexers.pieces import word_pieces
from metaphor_allennlp.modules.token_embedders.frozen_encoder import FrozenEncoder
from metaphor_allennlp.modules.token_embedders.word_table import WordTable

Sentences = Sequence[Sequence[str]]

_key = lru_cache(maxsize=1 << 16)(lookup_key)
_KEPT, _KEPT_IN_USE = 150_000, 5000  # Words whose vectors stay in memory.


class BasicMeaning(torch.nn.Module, Registrable):
    """Gives each word a vector for its basic meaning, to contrast with its meaning in context."""

    def forward(self, sentences: Sentences, literal: torch.Tensor | None = None) -> torch.Tensor:
        """A (words, dim) tensor, for all the words of the sentences in order.

        In training, the (words,) `literal` says which of them are annotated as literal.
        """
        raise NotImplementedError

    def read_training_data(self, batches: Iterable[tuple[Sentences, torch.Tensor]]) -> None:
        """Read the training data before training starts. Each batch is `forward`'s arguments."""


@BasicMeaning.register("word_alone")
class WordAlone(BasicMeaning):
    """Encodes the word alone, in lower case, and takes its vector at `layer` of `model_name`."""

    def __init__(self, model_name: str, precision: str = "auto", layer: int = -1) -> None:
        super().__init__()
        # Layer 0 is made sooner than it is read from the cache.
        self.encoder = FrozenEncoder(model_name, [layer], precision=precision, cache=layer != 0)
        self._known: dict[str, torch.Tensor] = {}

    def forward(self, sentences: Sentences, literal: torch.Tensor | None = None) -> torch.Tensor:
        words = [word for sentence in sentences for word in sentence]
        keys = {word: _key(word) for word in dict.fromkeys(words)}
        limit = _KEPT_IN_USE if self._device.type == "cpu" and not self.training else _KEPT
        if len(self._known) > limit or any(
            v.device != self._device for v in islice(self._known.values(), 1)
        ):
            self._known = {}
        if new := [key for key in dict.fromkeys(keys.values()) if key not in self._known]:
            self._known |= zip(new, self._encode([[key] for key in new]), strict=True)
        places = {word: place for place, word in enumerate(keys)}
        distinct = torch.stack([self._known[key] for key in keys.values()])
        return distinct[torch.tensor([places[word] for word in words], device=self._device)]

    def _encode(self, sentences: Sentences) -> torch.Tensor:
        words = [word for sentence in sentences for word in sentence]
        flat = iter(word_pieces(self.encoder.model_name, words))
        split = [[next(flat) for _ in sentence] for sentence in sentences]
        counts, ids = (
            pad_sequence([torch.tensor(row) for row in rows], batch_first=True).to(self._device)
            for rows in (
                [[len(word) for word in sentence] for sentence in split],
                [[piece for word in sentence for piece in word] for sentence in split],
            )
        )
        return self.encoder(counts, ids)[counts > 0]

    @property
    def _device(self) -> torch.device:
        return next(self.parameters()).device


@BasicMeaning.register("first_sense")
class FirstSense(WordAlone):
    """Encodes the word before its first definition, if it has one, as MisNet does.

    `dictionary` is `wordnet`, or a table with the columns word, pos and definition.
    """

    def __init__(self, model_name: str, dictionary: str, pos: str = "VERB", **kwargs: Any) -> None:
        super().__init__(model_name, **kwargs)
        self._definitions = read_definitions(lexicon_path(dictionary), pos)

    def forward(self, sentences: Sentences, literal: torch.Tensor | None = None) -> torch.Tensor:
        entries = [self._entry(lookup_key(word)) for sentence in sentences for word in sentence]
        starts = list(accumulate(map(len, entries), initial=0))
        return self._encode(entries)[starts[:-1]]

    def _entry(self, word: str) -> list[str]:
        definition = self._definitions.get(word) or self._definitions.get(
            language_named().lemma(word)
        )
        return [word, ":", *definition.split()] if definition else [word]


@BasicMeaning.register("literal_uses")
class LiteralUses(WordAlone):
    """Averages the word's vectors over its literal uses in training, as BasicBERT does.

    A word with no such use is encoded alone. The means are saved with the model. In training, a use
    is left out of its own mean: otherwise the mean would give its label away.
    """

    def __init__(self, model_name: str, **kwargs: Any) -> None:
        super().__init__(model_name, **kwargs)
        self.means = WordTable([], torch.empty(0, 0, dtype=torch.float16))
        self.counts = WordTable([], torch.empty(0, 1))

    def read_training_data(self, batches: Iterable[tuple[Sentences, torch.Tensor]]) -> None:
        if is_distributed():
            raise ConfigurationError("literal_uses needs all the training data in one process")
        sums: dict[str, torch.Tensor] = {}
        counts: Counter[str] = Counter()
        for sentences, literal in batches:
            words = (lookup_key(word) for sentence in sentences for word in sentence)
            for word, vector, used in zip(words, self._encode(sentences), literal, strict=True):
                sums[word] = sums.get(word, 0) + vector.cpu() * used.item()
                counts[word] += int(used)
        totals = torch.tensor([[float(counts[word])] for word in sums])
        means = (torch.stack(list(sums.values())) / totals.clamp(min=1)).half()
        self.means = WordTable(list(sums), means).to(self._device)
        self.counts = WordTable(list(sums), totals).to(self._device)

    def forward(self, sentences: Sentences, literal: torch.Tensor | None = None) -> torch.Tensor:
        words = [lookup_key(word) for sentence in sentences for word in sentence]
        keys = torch.tensor([word_key(word) for word in words], device=self._device)
        counts = self.counts(keys)[0]
        sums = self.means(keys)[0] * counts
        if literal is not None:
            own = literal.float().unsqueeze(1)
            sums, counts = sums - own * self._encode(sentences), counts - own
        return torch.where(counts > 0, sums / counts.clamp(min=1), super().forward(sentences))
