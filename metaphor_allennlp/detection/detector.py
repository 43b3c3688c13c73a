"""Runs an engine over documents."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from itertools import chain, takewhile
from typing import NamedTuple

from metaphor_allennlp.common.errors import MetaphorError, warn
from metaphor_allennlp.common.workers import Workers
from metaphor_allennlp.detection.language_choice import LanguageChoice
from metaphor_allennlp.detection.marks import (
    DocumentStream,
    MarkedDocument,
    MarkedSentence,
    MarkedWord,
    sentence_of,
)
from metaphor_allennlp.detection.selection import Selection
from metaphor_allennlp.detection.values import scheme_of, value_names, word_values
from metaphor_allennlp.engines.protocol import Columns, Engine
from metaphor_allennlp.text.documents import Document
from metaphor_allennlp.text.identifying import SAMPLE
from metaphor_allennlp.text.languages import Language
from metaphor_allennlp.text.segmenting import Segment, in_context, split_lines, split_text
from metaphor_allennlp.text.sentences import LONGEST_WORD

_CHARACTERS_IN_A_BLOCK = 20_000  # Sentences are sorted by length within about this much text.
_BLOCKS_AHEAD = 32  # So many may be with the workers of a cluster.

OnError = Callable[[Document, Exception], None]


class _Job(NamedTuple):
    document: Document
    language: Language
    segment: Segment | None  # None ends the document.
    words: list[str]  # What the engine reads for the segment.
    start: int  # Where the segment's own words begin among those.


class Detector:
    """Call it on a text, or give it many. `metaphor_allennlp.load` makes one.

    `model` has the model's `name` and `checksum`. `value_names` are the keys of every word's
    `values`, apart from those that `explain` adds.
    """

    def __init__(
        self,
        engine: Engine,
        threshold: float | None = None,
        selection: Selection | None = None,
        pretokenized: bool = False,
        workers: Workers | None = None,
        *,
        language: str | None = None,
        scheme: str | None = None,
        model: Mapping[str, str] | None = None,
    ) -> None:
        if threshold is not None and not 0 < threshold <= 1:
            raise MetaphorError(f"the threshold must be above 0 and at most 1, not {threshold}")
        self._engine, self._workers = engine, workers or Workers()
        self._selection = selection or Selection(engine.capabilities)
        self._split = split_lines if pretokenized else split_text
        self._languages = partial(LanguageChoice, engine.capabilities, language, not pretokenized)
        if given := self._languages().given:
            self._selection.check(given)
        self.scheme, self._scores, usual = scheme_of(engine.capabilities, scheme)
        self.threshold: float = threshold or usual
        self.model = model
        self.value_names = value_names(engine.capabilities)

    def __call__(self, text: str) -> list[MarkedSentence]:
        return next(self.pipe([text]))

    def pipe(self, texts: Iterable[str]) -> Iterator[list[MarkedSentence]]:
        """The sentences of each text, in order. Short texts share batches."""
        return (document.sentences for document in self.mark(texts))

    def mark(self, documents: Iterable[Document | str]) -> Iterator[MarkedDocument]:
        for each in self.stream(documents):
            sentences = [sentence for sentence in each.sentences if sentence.words]
            yield MarkedDocument(each.name, each.metadata, sentences, **vars(each))

    def stream(
        self,
        documents: Iterable[Document | str],
        explain: bool = True,
        values: bool = True,
        on_error: OnError | None = None,
    ) -> Iterator[DocumentStream]:
        """As `mark`, for documents too long to hold. The sentences' texts make up the document's,
        so some have no words.

        It is faster without `explain`, which gives `basic` and `contextual`, or with no `values` at
        all. With `on_error`, a document that cannot be read or marked ends there, and is no error.
        """
        if isinstance(documents, str | Document):
            raise TypeError("this takes many texts; call the detector itself on one")
        jobs = self._jobs(map(_checked, documents, range(1, 1 << 62)), on_error)
        marked = (
            (job, self._marked(job.segment, job.language, columns, values) if job.segment else None)
            for job, columns in self._answered(jobs, explain and values)
        )
        for (document, language, *_), first in marked:
            rest = (sentence for _, sentence in marked)
            sentences = filter(None, takewhile(bool, chain([first], rest)))
            about = language.code, self.scheme, self.model
            yield DocumentStream(document.name, document.metadata, sentences, *about)
            deque(sentences, 0)

    def _answered(self, jobs: Iterable[_Job], explain: bool) -> Iterator[tuple[_Job, Columns]]:
        waiting: deque[list[_Job]] = deque()

        def batches() -> Iterator[list[list[str]]]:
            for block in _blocks(jobs):
                waiting.append(block)
                yield [job.words for job in block if job.words]

        tag = partial(self._engine, explain=explain)
        for found in map(iter, self._workers.map(tag, batches(), _BLOCKS_AHEAD, overlap=True)):
            for job in waiting.popleft():
                own = slice(job.start, job.start + len(job.segment.forms) if job.segment else 0)
                whole = next(found) if job.words else {}
                yield job, {name: column[own] for name, column in whole.items()}

    def _jobs(self, documents: Iterable[Document], on_error: OnError | None) -> Iterator[_Job]:
        languages = self._languages()
        for document in documents:
            name = document.name or "the text"
            opening, chunks = _opened(_chunks(document, on_error))
            language = languages.usual
            try:
                language = languages.choose(opening, name)
                self._selection.check(language)
            except MetaphorError as error:
                named = MetaphorError(f"{name}: {error}")
                if on_error is None:
                    raise named from error
                on_error(document, named)
            else:
                for each in in_context(_with_warning(self._split(chunks, language), name)):
                    yield _Job(document, language, *each)
            yield _Job(document, language, None, [], 0)

    def _marked(
        self, segment: Segment, language: Language, columns: Columns, with_values: bool
    ) -> MarkedSentence:
        if not segment.forms:
            return sentence_of(segment.start, segment.text, [])
        reached = [score >= self.threshold for score in columns[self._scores]]
        judged = self._selection.judged(segment, language, columns, reached)
        scores = [
            s if kept else None for s, kept in zip(columns[self._scores], judged, strict=True)
        ]
        marks = list(map(all, zip(reached, judged, strict=True)))
        capabilities = self._engine.capabilities
        values = word_values(segment, language, columns, marks, capabilities) if with_values else {}
        records = [
            MarkedWord(
                word, *segment.offsets[n], scores[n], marks[n], {k: v[n] for k, v in values.items()}
            )
            for n, word in enumerate(segment.words)
        ]
        return sentence_of(segment.start, segment.text, records)


def _blocks(jobs: Iterable[_Job]) -> Iterator[list[_Job]]:
    block: list[_Job] = []
    size = 0
    for job in jobs:
        block.append(job)
        size += len(job.segment.text) if job.segment else 1
        if size >= _CHARACTERS_IN_A_BLOCK:
            yield block
            block, size = [], 0
    yield block


def _chunks(document: Document, on_error: OnError | None) -> Iterator[str]:
    try:
        yield from [document.text] if isinstance(document.text, str) else document.text
    except (MetaphorError, OSError) as error:
        if on_error is None:
            raise
        on_error(document, error)


def _opened(chunks: Iterator[str]) -> tuple[str, Iterator[str]]:
    """Enough of the text to tell its language, and then all of it."""
    opening = ""
    while len(opening) < SAMPLE and (chunk := next(chunks, None)) is not None:
        opening += chunk
    return opening, chain([opening], chunks)


def _with_warning(segments: Iterable[Segment], name: str) -> Iterator[Segment]:
    warned = False
    for segment in segments:
        overlong = (start for start, end in segment.offsets if end - start > LONGEST_WORD)
        if not warned and (start := next(overlong, None)) is not None:
            place = f"{name}, character {start:,}"
            warn(f"{place}: words of over {LONGEST_WORD} characters are passed over")
            warned = True
        yield segment


def _checked(given: Document | str, number: int) -> Document:
    document = given if isinstance(given, Document) else Document(given)
    streamed = document is given and isinstance(document.text, Iterable)
    if isinstance(document.text, bytes) or not (streamed or isinstance(document.text, str)):
        raise MetaphorError(
            f"text {document.name or number}: is {repr(document.text)[:30]}, and not a string; "
            'give "" for a missing text'
        )
    return document
