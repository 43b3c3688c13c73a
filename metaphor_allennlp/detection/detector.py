"""Runs a tagger over documents."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain
from typing import Any, TypeVar

from metaphor_allennlp.detection.marks import MarkedSentence, is_word
from metaphor_allennlp.detection.parts_of_speech import PosFilter
from metaphor_allennlp.detection.segmenting import Segment, split_lines, split_text
from metaphor_allennlp.detection.tagger import Source, Tagger
from metaphor_allennlp.errors import MetaphorError
from metaphor_allennlp.experiments.workers import Workers

Key = TypeVar("Key")

_CHARACTERS_IN_A_BLOCK = 30_000  # Sentences are sorted by length within about this much text.
_BLOCKS_AHEAD = 32  # So many may be with the workers of a cluster.


class Detector:
    """Call it on a text, or `pipe` many texts through it. `metaphor_allennlp.load` makes one."""

    def __init__(
        self,
        source: Source,
        threshold: float | None,
        pos: Iterable[str] | None,
        spacy_model: str,
        pretokenized: bool,
        prepare: Callable[[], None] | None = None,
    ) -> None:
        if threshold is not None and not 0 < threshold <= 1:
            raise MetaphorError(f"the threshold must be above 0 and at most 1, not {threshold}")
        self._filter = None if pos is None else PosFilter(pos, spacy_model)
        self._tagger = Tagger(source, prepare)
        self._split = split_lines if pretokenized else split_text
        self.threshold: float = threshold or self._tagger.threshold

    def __call__(self, text: str) -> list[MarkedSentence]:
        return next(self.pipe([text]))

    def pipe(self, texts: Iterable[str]) -> Iterator[list[MarkedSentence]]:
        """The sentences of each text, in order. Short texts share batches."""
        if isinstance(texts, str):
            raise TypeError("pipe takes many texts; call the detector itself on one")
        sentences: list[MarkedSentence] = []
        for _, sentence in self._mark_documents((None, [text]) for text in texts):
            if sentence is None:
                yield sentences
                sentences = []
            elif sentence.words:
                sentences.append(sentence)

    def _mark_documents(
        self,
        documents: Iterable[tuple[Key, Iterable[str]]],
        workers: Workers | None = None,
        explain: bool = True,
    ) -> Iterator[tuple[Key, MarkedSentence | None]]:
        """Each document's key with each of its sentences, and then with None."""
        waiting: deque[list[tuple[Key, Segment | None]]] = deque()

        def jobs() -> Iterator[list[list[str]]]:
            for block in self._blocks(documents):
                waiting.append(block)
                yield [segment.forms if segment else [] for _, segment in block]

        tag = partial(self._tagger, explain=explain)
        for predictions in (workers or Workers()).map(tag, jobs(), _BLOCKS_AHEAD, overlap=True):
            for (key, segment), prediction in zip(waiting.popleft(), predictions, strict=True):
                yield key, self._marked(segment, prediction) if segment else None

    def _blocks(
        self, documents: Iterable[tuple[Key, Iterable[str]]]
    ) -> Iterator[list[tuple[Key, Segment | None]]]:
        block: list[tuple[Key, Segment | None]] = []
        size = 0
        for key, chunks in documents:
            for segment in chain(self._split(chunks), [None]):
                block.append((key, segment))
                size += len(segment.text) if segment else 1
                if size >= _CHARACTERS_IN_A_BLOCK:
                    yield block
                    block, size = [], 0
        yield block

    def _marked(self, segment: Segment, prediction: dict[str, Any]) -> MarkedSentence:
        wanted = self._filter(segment.forms) if self._filter else [True] * len(segment.forms)
        scores = [
            score if keep and is_word(form) else 0.0
            for score, form, keep in zip(prediction["scores"], segment.forms, wanted, strict=True)
        ]
        start = segment.start
        return MarkedSentence(
            start,
            segment.text,
            [segment.text[begin - start : end - start] for begin, end in segment.offsets],
            segment.offsets,
            scores,
            [int(score >= self.threshold) for score in scores],
            prediction.get("basic"),
            prediction.get("contextual"),
        )
