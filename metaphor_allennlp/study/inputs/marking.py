"""Marks a study's texts, apart from those that its folder has already."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from metaphor_allennlp.core.errors import MetaphorError, warn_unread
from metaphor_allennlp.core.marks.assembling import joined
from metaphor_allennlp.core.marks.document import MarkedDocument
from metaphor_allennlp.core.storage import file_checksum
from metaphor_allennlp.core.text.documents import Document
from metaphor_allennlp.core.version import __version__
from metaphor_allennlp.core.workers import Workers
from metaphor_allennlp.detection import loading
from metaphor_allennlp.detection.detector import Detector
from metaphor_allennlp.detection.language_choice import file_of, languages_of_short_texts
from metaphor_allennlp.study.inputs.materials import Text
from metaphor_allennlp.study.inputs.study_file import key_of, opened
from metaphor_allennlp.study.settings import Settings

Progress = Callable[[int, int], None]  # Takes the characters that are marked, and their total.

_OPTIONS = ("threshold", "pos", "spacy_model", "pretokenized", "language", "scheme")


def read_whole(documents: Iterable[Document]) -> list[Document]:
    """Read each document's text. One that cannot be read is named, and left out."""
    read = []
    for each in documents:
        try:
            read.append(
                replace(each, text=each.text if isinstance(each.text, str) else "".join(each.text))
            )
        except (MetaphorError, OSError) as error:
            warn_unread(each.name, error)
    return read


class Marking:
    """The model is loaded only if a text needs it."""

    def __init__(
        self,
        settings: Settings,
        folder: Path | None,
        device: str,
        workers: Workers | None,
        progress: Progress | None,
    ) -> None:
        self._settings, self._folder, self._workers = settings, folder, workers
        self._source = loading.Source(settings.model, settings.encoder, device, settings.precision)
        self._progress = progress or (lambda *_: None)
        self._options = {name: getattr(settings, name) for name in _OPTIONS}

    @cached_property
    def _detector(self) -> Detector:
        lexicon = self._settings.lexicon
        return loading.detector(
            self._source, **self._options, lexicon=lexicon, workers=self._workers
        )

    @cached_property
    def _made_with(self) -> list[object]:
        settings = self._settings
        lexicon = settings.lexicon and file_checksum(settings.lexicon)
        others = [settings.explain, settings.precision, settings.encoder, lexicon]
        return [__version__, loading.identity(settings.model), self._options, *others]

    def __call__(self, documents: Sequence[Document], group_of: Mapping[str, str]) -> list[Text]:
        """The documents have been read. Short ones get their language from their group."""
        if not documents:
            return []
        languages = {} if self._settings.language else _languages(documents, group_of)
        keys = {d.name: key_of(self._made_with, languages.get(d.name), d.text) for d in documents}
        with opened(self._folder) as store:
            found = store.find(keys.values())
            if waiting := [each for each in documents if keys[each.name] not in found]:
                total = sum(len(str(each.text)) for each in documents)
                done = total - sum(len(str(each.text)) for each in waiting)
                for marked in self._marked(waiting, languages, done, total):
                    store.put(keys[marked.name], marked)
                found |= store.find([keys[each.name] for each in waiting])
        texts = ((found.get(keys[each.name]), each) for each in documents)
        return [Text(*text[:3], each.name, each.metadata) for text, each in texts if text]

    def _marked(
        self, documents: list[Document], languages: Mapping[str, str], done: int, total: int
    ) -> Iterator[MarkedDocument]:
        failed = set()

        def report(document: Document, error: Exception) -> None:
            failed.add(document.name)
            warn_unread(document.name, error)

        self._progress(done, total)
        for each in self._detector.stream(
            documents, self._settings.explain, True, report, languages
        ):
            parts: list[MarkedDocument] = []
            for part in each.parts:
                if parts:
                    self._progress(done, total)
                parts.append(part)
                done += len(part.text)
            if each.name not in failed:
                yield joined(each, parts)
            self._progress(done, total)  # After the text is stored, since this may stop the run.


def _languages(documents: Iterable[Document], group_of: Mapping[str, str]) -> dict[str, str]:
    """Judge short texts with the others of their group or, if that cannot tell, of their table."""
    groups: dict[str, dict[str, str]] = defaultdict(dict)
    tables: dict[str, dict[str, str]] = defaultdict(dict)
    for each in documents:
        groups[group_of.get(each.name, "")][each.name] = str(each.text)
        if file_of(each.name) != each.name:
            tables[file_of(each.name)][each.name] = str(each.text)
    return languages_of_short_texts(tables.values()) | languages_of_short_texts(groups.values())
