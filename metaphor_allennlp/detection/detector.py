"""Runs an engine over documents."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from itertools import chain, count
from typing import NamedTuple

from metaphor_allennlp.core.errors import MetaphorError, warn
from metaphor_allennlp.core.lexicons.source_lexicon import SourceLexicon
from metaphor_allennlp.core.marks.assembling import SentenceMarks, document_of, joined
from metaphor_allennlp.core.marks.columns import SPAN_LAYERS, column_named
from metaphor_allennlp.core.marks.document import DocumentStream, MarkedDocument
from metaphor_allennlp.core.marks.token_table import Origin
from metaphor_allennlp.core.marks.views import MarkedSentence
from metaphor_allennlp.core.text.documents import Document
from metaphor_allennlp.core.text.identifying import SAMPLE
from metaphor_allennlp.core.text.languages import Language
from metaphor_allennlp.core.text.segmenting import Segment, in_context, split_lines, split_text
from metaphor_allennlp.core.text.sentences import LONGEST_WORD
from metaphor_allennlp.core.workers import Workers
from metaphor_allennlp.detection.engines.protocol import Columns, Engine
from metaphor_allennlp.detection.language_choice import LanguageChoice
from metaphor_allennlp.detection.marker import Marker
from metaphor_allennlp.detection.selection import Selection
from metaphor_allennlp.detection.values import value_names

_CHARACTERS_IN_A_BLOCK = 20_000  # Sentences are sorted by length within about this much text.
_BLOCKS_AHEAD = 32  # At most this many blocks are with the workers of a cluster.

OnError = Callable[[Document, Exception], None]


class _Job(NamedTuple):
    """One sentence for the engine, or, with no `segment`, the end of a document."""

    origin: Origin
    language: Language
    segment: Segment | None = None
    words: list[str] = []  # What the engine reads: the sentence, with any context around it.
    start: int = 0  # Where the sentence's own words begin among those.


class Detector:
    """Marks the metaphors in texts. `metaphor_allennlp.load` makes one.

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
        lexicon: SourceLexicon | None = None,
    ) -> None:
        self._engine, self._workers = engine, workers or Workers()
        self._marker = Marker(engine.capabilities, scheme, threshold, selection, lexicon)
        self._split = split_lines if pretokenized else split_text
        self._languages = partial(LanguageChoice, engine.capabilities, language, not pretokenized)
        if given := self._languages().given:
            self._marker.selection.check(given)
        self.scheme, self.threshold = self._marker.scheme, self._marker.threshold
        self.model = model
        self.value_names = [*value_names(engine.capabilities), *SPAN_LAYERS]

    def __call__(self, text: str) -> list[MarkedSentence]:
        return next(self.pipe([text]))

    def pipe(self, texts: Iterable[str]) -> Iterator[list[MarkedSentence]]:
        """Yield the sentences of each text, in order. Short texts share batches."""
        return (document.sentences for document in self.mark(texts))

    def mark(self, documents: Iterable[Document | str]) -> Iterator[MarkedDocument]:
        """Yield each document with its marks, in order."""
        return (joined(each, each.parts) for each in self.stream(documents))

    def stream(
        self,
        documents: Iterable[Document | str],
        explain: bool = True,
        values: bool = True,
        on_error: OnError | None = None,
        languages: Mapping[str, str] | None = None,
    ) -> Iterator[DocumentStream]:
        """Like `mark`, for documents that are too long to hold in memory.

        It is faster without `explain`, which gives `basic` and `contextual`, or with no `values` at
        all. With `on_error`, a document that cannot be read ends there, and the others go on.
        `languages` gives, by name, the language of documents too short to tell it from; for a list,
        the default is to judge the rows of each table together.
        """
        if isinstance(documents, str | Document):
            raise TypeError("this takes many texts; call the detector itself on one")
        choice = self._languages()
        if languages is not None:
            choice.expected = languages
        elif isinstance(documents, list):
            choice.judge_tables(each for each in documents if isinstance(each, Document))
        jobs = self._jobs(map(_checked, documents, count(1)), choice, on_error)
        parts = self._parts(jobs, explain and values, values)
        for origin, first in parts:
            own = _parts_of_one_document(first, parts)
            yield DocumentStream(**origin.origin(), parts=own)
            deque(own, 0)  # Whatever the caller left unread.

    def _parts(
        self, jobs: Iterable[_Job], explain: bool, with_values: bool
    ) -> Iterator[tuple[Origin, MarkedDocument | None]]:
        """Yield a part for each document in each block, and None at each document's end."""
        waiting: deque[list[_Job]] = deque()

        def batches() -> Iterator[list[list[str]]]:
            for block in _blocks(jobs):
                waiting.append(block)
                yield [job.words for job in block if job.words]

        tag = partial(self._engine, explain=explain)
        for found in map(iter, self._workers.map(tag, batches(), _BLOCKS_AHEAD, overlap=True)):
            block = waiting.popleft()
            sentences: list[SentenceMarks] = []
            for job in block:
                if job.segment:
                    columns = _without_context(next(found), job) if job.words else {}
                    sentences.append(self._marker(job.segment, job.language, columns, with_values))
                if sentences and (job.segment is None or job is block[-1]):
                    yield job.origin, document_of(job.origin, sentences)
                    sentences = []
                if job.segment is None:
                    yield job.origin, None

    def _jobs(
        self, documents: Iterable[Document], languages: LanguageChoice, on_error: OnError | None
    ) -> Iterator[_Job]:
        for document in documents:
            name = document.name or "the text"
            opening, chunks = _opened(_chunks(document, on_error))
            language = languages.usual
            try:
                language = languages.choose(opening, name)
                self._marker.selection.check(language)
            except MetaphorError as error:
                named = MetaphorError(f"{name}: {error}")
                if on_error is None:
                    raise named from error
                on_error(document, named)
                chunks = iter(())
            origin = self._origin(document, language)
            for each in in_context(_with_warning(self._split(chunks, language), name)):
                yield _Job(origin, language, *each)
            yield _Job(origin, language)

    def _origin(self, document: Document, language: Language) -> Origin:
        return Origin(
            name=document.name,
            metadata=document.metadata,
            language=language.code,
            scheme=self.scheme,
            model=self.model,
            threshold=self.threshold,
            selection=self._marker.selection.options,
            knows_language=language.code in self._engine.capabilities.languages,
        )


def _parts_of_one_document(
    part: MarkedDocument | None, following: Iterator[tuple[Origin, MarkedDocument | None]]
) -> Iterator[MarkedDocument]:
    while part is not None:
        yield part
        _, part = next(following)


def _without_context(columns: Columns, job: _Job) -> Columns:
    """Cut the columns down to the sentence's own words. An index of a word moves with them."""
    size = len(job.segment.forms) if job.segment else 0
    if size == len(job.words):
        return columns
    own = {name: column[job.start : job.start + size] for name, column in columns.items()}
    moved = {job.start + index: index for index in range(size)}
    return {
        name: list(map(moved.get, column)) if column_named(name).type == "word" else column
        for name, column in own.items()
    }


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
    """Read enough of a text to tell its language. Returns that opening, and the whole text."""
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
