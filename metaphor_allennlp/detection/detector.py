"""Runs an engine over documents."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain, takewhile

from metaphor_allennlp.detection.engine import Columns, Engine
from metaphor_allennlp.detection.marks import (
    DocumentStream,
    MarkedDocument,
    MarkedSentence,
    MarkedWord,
    sentence_of,
)
from metaphor_allennlp.errors import MetaphorError, warn
from metaphor_allennlp.text.documents import Document
from metaphor_allennlp.text.languages import language_named
from metaphor_allennlp.text.segmenting import Segment, in_context, split_lines, split_text
from metaphor_allennlp.text.sentences import LONGEST_WORD
from metaphor_allennlp.workers import Workers

_CHARACTERS_IN_A_BLOCK = 20_000  # Sentences are sorted by length within about this much text.
_BLOCKS_AHEAD = 32  # So many may be with the workers of a cluster.

# A segment, the words that the engine reads for it, and where its own begin. None ends a document.
Job = tuple[Segment | None, list[str], int]
Block = list[tuple[Document, Job]]


class Detector:
    """Call it on a text, or give it many. `metaphor_allennlp.load` makes one.

    `chosen` says which of a sentence's words to judge.
    """

    def __init__(
        self,
        engine: Engine,
        threshold: float | None = None,
        chosen: Callable[[list[str]], list[bool]] | None = None,
        pretokenized: bool = False,
        workers: Workers | None = None,
    ) -> None:
        if threshold is not None and not 0 < threshold <= 1:
            raise MetaphorError(f"the threshold must be above 0 and at most 1, not {threshold}")
        self._engine, self._chosen, self._workers = engine, chosen, workers or Workers()
        split = split_lines if pretokenized else split_text
        self._split = partial(split, language=language_named(engine.traits.language))
        self.threshold: float = threshold or next(iter(engine.traits.schemes.values()))

    def __call__(self, text: str) -> list[MarkedSentence]:
        return next(self.pipe([text]))

    def pipe(self, texts: Iterable[str]) -> Iterator[list[MarkedSentence]]:
        """The sentences of each text, in order. Short texts share batches."""
        return (document.sentences for document in self.mark(texts))

    def mark(self, documents: Iterable[Document | str]) -> Iterator[MarkedDocument]:
        for name, metadata, sentences in self.stream(documents):
            yield MarkedDocument(name, metadata, [each for each in sentences if each.words])

    def stream(
        self, documents: Iterable[Document | str], explain: bool = True
    ) -> Iterator[DocumentStream]:
        """As `mark`, for documents too long to hold. The sentences' texts make up the document's,
        so some have no words. Without `explain`, words have no `values`, which is faster."""
        if isinstance(documents, str | Document):
            raise TypeError("this takes many texts; call the detector itself on one")
        marked = self._sentences(map(_checked, documents, range(1, 1 << 62)), explain)
        for document, first in marked:
            rest = (sentence for _, sentence in marked)
            sentences = filter(None, takewhile(bool, chain([first], rest)))
            yield DocumentStream(document.name, document.metadata, sentences)
            deque(sentences, 0)

    def _sentences(
        self, documents: Iterable[Document], explain: bool
    ) -> Iterator[tuple[Document, MarkedSentence | None]]:
        waiting: deque[Block] = deque()

        def jobs() -> Iterator[list[list[str]]]:
            for block in self._blocks(documents):
                waiting.append(block)
                yield [words for _, (_, words, _) in block if words]

        tag = partial(self._engine, explain=explain)
        for found in map(iter, self._workers.map(tag, jobs(), _BLOCKS_AHEAD, overlap=True)):
            for document, (segment, words, start) in waiting.popleft():
                whole = next(found) if words else {"scores": []}
                columns = {name: values[start:] for name, values in whole.items()}
                yield document, self._marked(segment, columns) if segment else None

    def _blocks(self, documents: Iterable[Document]) -> Iterator[Block]:
        block: Block = []
        size = 0
        for document in documents:
            job: Job
            for job in chain(in_context(self._segments(document)), [(None, [], 0)]):
                block.append((document, job))
                size += len(job[0].text) if job[0] else 1
                if size >= _CHARACTERS_IN_A_BLOCK:
                    yield block
                    block, size = [], 0
        yield block

    def _segments(self, document: Document) -> Iterator[Segment]:
        warned = False
        for segment in self._split([t] if isinstance(t := document.text, str) else t):
            overlong = (start for start, end in segment.offsets if end - start > LONGEST_WORD)
            if not warned and (start := next(overlong, None)) is not None:
                place = f"{document.name or 'the text'}, character {start:,}"
                warn(f"{place}: words of over {LONGEST_WORD} characters are passed over")
                warned = True
            yield segment

    def _marked(self, segment: Segment, columns: Columns) -> MarkedSentence:
        chosen = self._chosen(segment.forms) if self._chosen else segment.judged
        scores = columns.pop("scores")
        records = []
        for n, word in enumerate(segment.words):
            score = scores[n] if segment.judged[n] and chosen[n] else None
            marked = score is not None and score >= self.threshold
            values = {name: column[n] for name, column in columns.items()}
            records.append(MarkedWord(word, *segment.offsets[n], score, marked, values))
        return sentence_of(segment.start, segment.text, records)


def _checked(given: Document | str, number: int) -> Document:
    document = given if isinstance(given, Document) else Document(given)
    streamed = document is given and isinstance(document.text, Iterable)
    if isinstance(document.text, bytes) or not (streamed or isinstance(document.text, str)):
        raise MetaphorError(
            f"text {document.name or number}: is {repr(document.text)[:30]}, and not a string; "
            'give "" for a missing text'
        )
    return document
