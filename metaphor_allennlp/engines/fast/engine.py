"""Runs a one-pass tagger from the parts that `building.py` made."""

import json
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any

import numpy
from tokenizers import Tokenizer

from metaphor_allennlp.common.vector_cache import VectorCache
from metaphor_allennlp.engines.capabilities import Capabilities
from metaphor_allennlp.engines.encoder_files import encoder_revision, is_pinned
from metaphor_allennlp.engines.fast.backend import Graph, in_parallel, release_memory
from metaphor_allennlp.engines.fast.embedding import Embedding
from metaphor_allennlp.engines.head_decoding import DECODERS, LOGITS, Columns, described, sigmoid
from metaphor_allennlp.engines.packed import Arrays
from metaphor_allennlp.engines.pieces import Passes, Spans, stretches
from metaphor_allennlp.lexicons.norms import by_dimension
from metaphor_allennlp.text.normalising import lookup_key, without_mojibake

_PIECES_PER_PASS = 512
_PADDING_PER_PASS = 24  # Another pass costs about as much as so many pieces.
_WORDS_PER_PASS = 256
_VALUES = ""  # Among the outputs, the sensorimotor ones: basic, then contextual.


class Int8Engine:
    """`name` stands for these very parts, and is the key to their words in the encoder cache."""

    def __init__(self, parts: Arrays, name: str) -> None:
        self._about = json.loads(parts["about"].tobytes())
        self.capabilities = Capabilities(**self._about["capabilities"])
        tokenizer = Tokenizer.from_buffer(parts["tokenizer"].tobytes())
        self._embeddings = {  # The two share one table, unless training changed it.
            key: Embedding(
                tokenizer,
                parts.get(f"{key}-table", parts["words-table"]),
                parts[f"{key}-positions"],
            )
            for key in ("sentences", "words")
        }
        self._graphs = {key: Graph(parts[key]) for key in (*self._embeddings, "prepare", "decide")}
        self._heads = Graph(parts["heads"], exact=True) if "heads" in parts else None
        self._output, self._width = parts["output"], parts["words-table"].shape[1]
        self._name = f"{name} {self._about['revision']}"
        self._cache = VectorCache()

    def is_current(self) -> bool:
        """Whether the encoder is still the one that the parts were made from."""
        encoder = self._about["encoder"]
        return is_pinned(encoder) or encoder_revision(encoder) == self._about["revision"]

    def __call__(self, sentences: list[list[str]], explain: bool) -> list[Columns]:
        outputs = self.outputs(sentences)
        columns = {"scores": sigmoid(outputs[LOGITS][:, 0]).tolist()}
        for name, head in self._about["heads"].items():
            columns |= DECODERS[head["type"]](name, outputs[name], sentences=sentences, **head)
        if explain and outputs[_VALUES].size:
            both = numpy.hsplit(outputs[_VALUES], 2)
            if description := self._about["description"]:
                both = described(both[0], both[1], description["share"])
            columns |= zip(
                ("basic", "contextual"), (by_dimension(e.tolist()) for e in both), strict=True
            )
        return [{key: each[s] for key, each in columns.items()} for s in stretches(sentences)]

    def outputs(self, sentences: Sequence[Sequence[str]]) -> Arrays:
        """What each head gives, as numbers, with a row for each word of the sentences in order."""
        release_memory()
        words = list(dict.fromkeys(chain(*sentences)))
        forms = list(map(without_mojibake, words)) if self._about["undo_mojibake"] else words
        split = dict(zip(words, self._embeddings["sentences"].split(forms), strict=True))
        ids = [[piece for word in sentence for piece in split[word]] for sentence in sentences]
        encoded = self._encode("sentences", ids)
        basic = dict(zip(words, self._basic_meanings(list(map(lookup_key, words))), strict=True))

        def decide(group: slice) -> Arrays:
            flat, windows = list(chain(*sentences[group])), list(chain(*encoded[group]))
            counts = [len(split[word]) for word in flat]
            in_context = [vectors for vectors, _ in windows]
            whole = [numpy.broadcast_to(first, vectors.shape) for vectors, first in windows]
            sentence, own = (_means(numpy.concatenate(e), counts) for e in (whole, in_context))
            known = numpy.stack([basic[word] for word in flat]).astype(numpy.float32)
            return self._decide(sentence, own, known)

        groups = in_parallel(decide, _groups(sentences))
        return {key: numpy.concatenate([group[key] for group in groups]) for key in groups[0]}

    def _decide(self, sentence: numpy.ndarray, own: numpy.ndarray, known: numpy.ndarray) -> Arrays:
        """Each array has a row a word: from its sentence, from its place there, and from itself."""
        contextual, probed = numpy.hsplit(own, [self._width])
        share, rest = numpy.hsplit(known, [len(self._output) - 1])
        hidden, *values = self._graphs["decide"](sentence[:, : self._width], contextual, share)
        outputs = {LOGITS: (hidden * self._output[:-1]).sum(1, keepdims=True) + self._output[-1]}
        further = self._heads(contextual) if self._heads else ()
        for (name, head), numbers in zip(self._about["heads"].items(), further, strict=True):
            if head.get("reads_basic_meaning"):
                share, rest = numpy.hsplit(rest, [numbers.shape[1]])
                numbers = numbers + share
            outputs[name] = numbers
        in_context = [probed] if self._about["description"] else values
        return outputs | {_VALUES: numpy.hstack([rest, *in_context])}

    def _encode(self, part: str, ids: list[list[int]]) -> list[list[tuple]]:
        def encode(spans: Spans) -> numpy.ndarray:
            inputs = self._embeddings[part]([ids[row][span] for row, span in spans])
            return self._graphs[part](*inputs)[0]

        passes = Passes(ids, self._about["window"], _PIECES_PER_PASS, _PADDING_PER_PASS)
        outputs = in_parallel(encode, passes.spans)
        self._graphs[part].rest()
        return passes.by_sentence(outputs)

    def _basic_meanings(self, words: list[str]) -> list[numpy.ndarray]:
        """What `graphs.prepare` gives for each word, in one row."""
        keys = {word: ascii((self._name, word)) for word in words}
        found: dict[str, Any] = {word: self._cache.get(key) for word, key in keys.items()}
        if new := [word for word, vector in found.items() if vector is None]:
            encoded = self._encode("words", self._embeddings["words"].split(new))
            basic = numpy.stack([numpy.concatenate([v for v, _ in w]).mean(0) for w in encoded])
            batches = numpy.split(basic, range(_WORDS_PER_PASS, len(basic), _WORDS_PER_PASS))
            passes = in_parallel(self._graphs["prepare"], batches)
            prepared = numpy.concatenate(list(map(numpy.hstack, passes))).astype("float16")
            found |= zip(new, prepared, strict=True)
            self._cache.put({keys[word]: found[word] for word in new})
            del encoded, basic, batches, passes
            self._graphs["prepare"].rest()
        return [found[word] for word in words]


def _means(vectors: numpy.ndarray, counts: list[int]) -> numpy.ndarray:
    """From the vector of each piece and the number of pieces in each word, to each word's."""
    sizes = numpy.array(counts)
    starts = sizes.cumsum() - sizes
    means = vectors[starts]
    for word in numpy.flatnonzero(sizes > 1):
        means[word] = vectors[starts[word] : starts[word] + sizes[word]].mean(0)
    return means


def _groups(sentences: Sequence[Sequence[str]]) -> Iterator[slice]:
    start = words = 0
    for end, sentence in enumerate(sentences, 1):
        words += len(sentence)
        if words >= _WORDS_PER_PASS or end == len(sentences):
            yield slice(start, end)
            start, words = end, 0
