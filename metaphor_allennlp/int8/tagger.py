"""Runs a converted tagger. It imports neither AllenNLP nor transformers, which take seconds."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from types import SimpleNamespace
from typing import Any

import torch
from tokenizers import Tokenizer

from metaphor_allennlp.corpora.cells import bare
from metaphor_allennlp.data.splitting import mended, split_words
from metaphor_allennlp.int8.runtime import Graph, in_parallel, release_memory
from metaphor_allennlp.int8.store import Parts
from metaphor_allennlp.lexicons.norms import by_dimension
from metaphor_allennlp.modules import pieces
from metaphor_allennlp.modules.vector_cache import VectorCache

_PIECES_PER_PASS = 512
_PADDING_PER_PASS = 24  # Another pass costs about as much as so many pieces.
_WORDS_PER_PASS = 512


class Int8Tagger:
    """`name` stands for these very parts, and is the key to their words in the encoder cache."""

    def __init__(self, parts: Parts, name: str) -> None:
        self._about = json.loads(parts["about"].tobytes())
        self.threshold: float = self._about["threshold"]
        self._special = SimpleNamespace(**self._about["special"])
        self._tokenizer = Tokenizer.from_buffer(parts["tokenizer"].tobytes())
        self._graphs = {
            key: Graph(parts[key]) for key in ("sentences", "words", "prepare", "decide")
        }
        self._parts = parts
        self._name = f"{name} {self._about['revision']}"
        self._cache = VectorCache()

    def is_current(self) -> bool:
        """Whether the encoder is still the one that was converted. A commit cannot change."""
        if re.fullmatch(r".+@[0-9a-f]{40}", self._about["encoder"]):
            return True
        from metaphor_allennlp import hub

        return hub.encoder_revision(self._about["encoder"]) == self._about["revision"]

    def __call__(self, sentences: list[list[str]], explain: bool) -> list[dict[str, Any]]:
        release_memory()
        words = list(dict.fromkeys(chain(*sentences)))
        forms = map(mended, words) if self._about["mend"] else words
        split = dict(zip(words, self._split(forms), strict=True))
        ids = [[piece for word in sentence for piece in split[word]] for sentence in sentences]
        vectors, openings = self._encode("sentences", ids)
        basic = dict(zip(words, self._basic_meanings(list(map(bare, words))), strict=True))

        def decide(group: slice) -> list[torch.Tensor]:
            flat = list(chain(*sentences[group]))
            counts = torch.tensor([len(split[word]) for word in flat])
            means = (
                pieces.mean_of_pieces(torch.cat(e[group]), counts) for e in (openings, vectors)
            )
            known = torch.stack([basic[word] for word in flat]).float()
            prepared, basic_values = known.tensor_split([self._about["prepared"]], 1)
            logits, *values = self._graphs["decide"](*means, prepared)
            return [logits.sigmoid(), *([basic_values.clone(), *values] if values else [])]

        outputs = zip(*in_parallel(decide, _groups(sentences)), strict=True)
        scores, *values = (torch.cat(parts).split(list(map(len, sentences))) for parts in outputs)
        found = [{"scores": each.tolist()} for each in scores]
        for key, column in zip(("basic", "contextual"), values if explain else (), strict=False):
            for each, rows in zip(found, column, strict=True):
                each[key] = by_dimension(rows.tolist())
        return found

    def _split(self, words: Iterable[str]) -> list[list[int]]:
        return split_words(self._tokenizer, self._special.unk_token_id, list(words))

    def _encode(self, graph: str, ids: list[list[int]]) -> tuple[list[torch.Tensor], ...]:
        """The two encoders share one table of pieces, unless training changed it."""
        table = self._parts.get(f"{graph}-table", self._parts["sentences-table"])

        def encode(spans: pieces.Spans) -> torch.Tensor:
            sequences = [ids[row][span] for row, span in spans]
            framed, mask = pieces.framed(sequences, self._special, torch.device("cpu")).values()
            vectors = table[framed.numpy()].astype("float32")
            return self._graphs[graph](torch.from_numpy(vectors), mask)[0]

        limits = self._about["window"], _PIECES_PER_PASS, _PADDING_PER_PASS
        return pieces.encode_in_windows(ids, encode, *limits, run=in_parallel)

    def _basic_meanings(self, words: list[str]) -> list[torch.Tensor]:
        """What the head reads of each word, followed by its sensorimotor values."""
        keys = {word: ascii((self._name, word)) for word in words}
        found: dict[str, Any] = {word: self._cache.get(key) for word, key in keys.items()}
        if new := [word for word, vector in found.items() if vector is None]:
            encoded = self._encode("words", self._split(new))[0]
            basic = torch.stack([vectors.mean(0) for vectors in encoded])
            passes = in_parallel(self._graphs["prepare"], basic.split(_WORDS_PER_PASS))
            prepared = torch.cat([torch.cat(outputs, -1) for outputs in passes]).half()
            found |= zip(new, prepared, strict=True)
            self._cache.put({keys[word]: found[word] for word in new})
        return [found[word] for word in words]


def _groups(sentences: list[list[str]]) -> Iterator[slice]:
    start = words = 0
    for end, sentence in enumerate(sentences, 1):
        words += len(sentence)
        if words >= _WORDS_PER_PASS or end == len(sentences):
            yield slice(start, end)
            start, words = end, 0
