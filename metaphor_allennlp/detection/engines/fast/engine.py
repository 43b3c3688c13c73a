"""Runs a sequence tagger from the parts that `building.py` made."""

import json
from collections.abc import Callable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

import numpy
from tokenizers import Tokenizer

from metaphor_allennlp.compat.memory import release_memory
from metaphor_allennlp.core.lexicons.norms import by_dimension
from metaphor_allennlp.core.text.normalising import lookup_key, without_mojibake
from metaphor_allennlp.detection.engines.capabilities import Capabilities
from metaphor_allennlp.detection.engines.encoder_files import encoder_revision, is_pinned
from metaphor_allennlp.detection.engines.fast.backend import (
    CPU,
    Graph,
    Session,
    started,
)
from metaphor_allennlp.detection.engines.fast.embedding import Embedding
from metaphor_allennlp.detection.engines.head_decoding import (
    DECODERS,
    LOGITS,
    Columns,
    described,
    sigmoid,
)
from metaphor_allennlp.detection.engines.packed import Arrays
from metaphor_allennlp.detection.engines.pieces import Passes, Spans, stretches

# The pieces in a pass, and how many of them may be padding. On a processor, a small pass stays in
# the core's cache, and starting another costs about as much as that padding.
_CPU_PASS, _GPU_PASS = (256, 12), (8192, 2048)
_WORDS_PER_PASS = 256
_WORDS_REMEMBERED = 10_000
_VALUES = ""  # Among the outputs, the sensorimotor ones: basic, then contextual.


class _Word(NamedTuple):
    pieces: list[int]
    prepared: numpy.ndarray  # What `graphs.prepare` gives for it, in one row.


class FastEngine:
    """An `Engine`. It remembers the words that it has met in memory, and writes nothing to disk."""

    def __init__(self, parts: Arrays, device: str = CPU) -> None:
        self._about = json.loads(parts["about"].tobytes())
        self.capabilities = Capabilities(**self._about["capabilities"])
        self.precision: str = self._about["precision"]
        tokenizer = Tokenizer.from_buffer(parts["tokenizer"].tobytes())
        table = parts["words-table"]
        self._width = table.shape[1]
        self._embeddings = {  # The two share one table, unless training changed it.
            key: Embedding(tokenizer, parts.get(f"{key}-table", table), parts[f"{key}-positions"])
            for key in ("sentences", "words")
        }
        self._sessions = {
            key: Session(_graph(parts, key), device)
            for key in ("sentences", "words", "prepare", "decide")
        }
        self._pass_size = _CPU_PASS if device == CPU else _GPU_PASS
        self._remembered: dict[str, _Word] = {}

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
        if len(self._remembered) > _WORDS_REMEMBERED:
            self._remembered = {}
        known = self._remembered  # Another thread may replace the attribute meanwhile.
        distinct = dict.fromkeys(chain(*sentences))
        new = {word: lookup_key(word) for word in distinct if word not in known}
        forms = {w: without_mojibake(w) if self._about["undo_mojibake"] else w for w in new}
        strings = list(dict.fromkeys([*forms.values(), *new.values()]))
        split = dict(zip(strings, self._embeddings["words"].split(strings), strict=True))
        pieces = {w: split[forms[w]] if w in new else known[w].pieces for w in distinct}

        keys = list(dict.fromkeys(new.values()))
        starts = range(0, len(keys), _WORDS_PER_PASS)
        batches = [[split[key] for key in keys[n : n + _WORDS_PER_PASS]] for n in starts]
        preparing = started(self._prepare, batches)
        ids = [[piece for word in sentence for piece in pieces[word]] for sentence in sentences]
        encoded = self._encode("sentences", ids, started)
        prepared = dict(zip(keys, chain(*preparing), strict=True))
        known |= {word: _Word(pieces[word], prepared[key]) for word, key in new.items()}

        def decide(group: slice) -> Arrays:
            words = [known[word] for word in chain(*sentences[group])]
            windows, counts = list(chain(*encoded[group])), [len(word.pieces) for word in words]
            in_context = [vectors for vectors, _ in windows]
            whole = [numpy.broadcast_to(first, vectors.shape) for vectors, first in windows]
            sentence, own = (_means(numpy.concatenate(e), counts) for e in (whole, in_context))
            return self._decide(sentence, own, numpy.array([word.prepared for word in words]))

        groups = list(started(decide, _groups(sentences)))
        return {key: numpy.concatenate([group[key] for group in groups]) for key in groups[0]}

    def _decide(self, sentence: numpy.ndarray, own: numpy.ndarray, known: numpy.ndarray) -> Arrays:
        """Each array has a row a word: from its sentence, from its place there, and from itself."""
        width, heads = self._width, self._about["heads"]
        contextual, probed = numpy.hsplit(own, [width])
        share, rest = numpy.hsplit(known, [self._about["hidden_size"]])
        logits, *further = self._sessions["decide"](sentence[:, :width], contextual, share)
        outputs = {LOGITS: logits}
        for (name, head), numbers in zip(heads.items(), further, strict=False):
            if head.get("reads_basic_meaning"):
                share, rest = numpy.hsplit(rest, [numbers.shape[1]])
                numbers = numbers + share
            outputs[name] = numbers
        in_context = [probed] if self._about["description"] else further[len(heads) :]
        return outputs | {_VALUES: numpy.hstack([rest, *in_context])}

    def _encode(self, part: str, ids: list[list[int]], mapping: Callable) -> list[list[tuple]]:
        """Runs an encoder. `mapping` is `started`, to share out its passes, or `map`."""

        def encode(spans: Spans) -> numpy.ndarray:
            inputs = self._embeddings[part]([ids[row][span] for row, span in spans])
            return self._sessions[part](*inputs)[0]

        passes = Passes(ids, self._about["window"], *self._pass_size)
        return passes.by_sentence(list(mapping(encode, passes.spans)))

    def _prepare(self, words: list[list[int]]) -> numpy.ndarray:
        """From each word's pieces to its row of what `graphs.prepare` gives."""
        windows = chain(*self._encode("words", words, map))
        basic = _means(numpy.concatenate([each for each, _ in windows]), list(map(len, words)))
        return numpy.hstack(self._sessions["prepare"](basic))


def _graph(parts: Arrays, name: str) -> Graph:
    return Graph(parts[f"{name}-nodes"], parts[f"{name}-weights"])


def _means(vectors: numpy.ndarray, counts: list[int]) -> numpy.ndarray:
    """Averages the vectors of each word's pieces. `counts` has the number of pieces in each."""
    sizes = numpy.array(counts)
    starts = sizes.cumsum() - sizes
    means = vectors[starts]
    for size in set(counts) - {1}:
        words = numpy.flatnonzero(sizes == size)
        means[words] = vectors[starts[words, None] + numpy.arange(size)].mean(1)
    return means


def _groups(sentences: Sequence[Sequence[str]]) -> Iterator[slice]:
    """Runs of sentences that have about `_WORDS_PER_PASS` words."""
    start = words = 0
    for end, sentence in enumerate(sentences, 1):
        words += len(sentence)
        if words >= _WORDS_PER_PASS or end == len(sentences):
            yield slice(start, end)
            start, words = end, 0
