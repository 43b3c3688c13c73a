"""The `metaphor` component for spaCy, which finds it through an entry point.

spaCy imports this module whenever it makes a pipeline, so the detector is imported only for use.
"""

import shutil
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import tee
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Span, Token

from metaphor_allennlp.core.errors import MetaphorError
from metaphor_allennlp.core.marks.columns import SPAN_LAYERS, usual_names
from metaphor_allennlp.core.marks.views import MarkedSentence
from metaphor_allennlp.detection.engines.model_files import PACKED, model_file

_DEFAULTS = {"model": "base", "threshold": None, "encoder": None, "spans_key": "metaphor"}
_DEFAULTS |= dict.fromkeys(("language", "scheme", "min_novelty", "min_salience"))


@Language.factory("metaphor", default_config=_DEFAULTS, assigns=["doc.spans"])
def make_component(
    nlp: Language,
    name: str,
    model: str,
    threshold: float | None,
    encoder: str | None,
    spans_key: str,
    language: str | None,
    scheme: str | None,
    min_novelty: float | None,
    min_salience: float | None,
) -> "MetaphorComponent":
    levels = {"min_novelty": min_novelty, "min_salience": min_salience}
    options = {"language": language, "scheme": scheme, **levels}
    return MetaphorComponent(model, threshold, encoder, spans_key, **options)


def _add_extensions(names: Iterable[str]) -> None:
    for name in names:
        Token.set_extension(f"metaphor_{name}", default=None, force=True)


class MetaphorComponent:
    """Sets `token._.metaphor_score`, `token._.is_metaphor` and `doc.spans[spans_key]`, and
    each of a word's values as `token._.metaphor_novelty` and the like.

    The text is split as `allennlp detect` splits it. A token takes after the word with the highest
    score among those that it overlaps.
    """

    def __init__(
        self, model: str, threshold: float | None, encoder: str | None, spans_key: str, **more: Any
    ) -> None:
        self._model, self._encoder = model, encoder
        self._options: dict[str, Any] = {"threshold": threshold, **more}
        self._spans_key = spans_key
        Token.set_extension("metaphor_score", default=0.0, force=True)
        Token.set_extension("is_metaphor", default=False, force=True)
        _add_extensions([*usual_names(), *SPAN_LAYERS])

    @cached_property
    def _detector(self) -> Any:
        from metaphor_allennlp.detection import loading

        detector = loading.detector(loading.Source(self._model, self._encoder), **self._options)
        _add_extensions(detector.value_names)
        return detector

    def __getstate__(self) -> dict[str, Any]:
        """Another process loads the model for itself."""
        return {name: value for name, value in vars(self).items() if name != "_detector"}

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], batch_size: int = 0) -> Iterator[Doc]:
        """The detector sizes its own batches."""
        to_read, to_mark = tee(docs)
        found = self._detector.stream((doc.text for doc in to_read), explain=False)
        for marked, doc in zip(found, to_mark, strict=True):
            self._annotate(doc, marked.sentences)
            yield doc

    def _annotate(self, doc: Doc, sentences: Iterable[MarkedSentence]) -> None:
        for token in doc:
            token._.metaphor_score, token._.is_metaphor = 0.0, False
            for name in self._detector.value_names:
                token._.set(f"metaphor_{name}", None)
        spans: dict[tuple[int, int], Span] = {}
        for word in (word for sentence in sentences for word in sentence.records):
            span = doc.char_span(word.start, word.end, "METAPHOR", alignment_mode="expand")
            for token in span:
                if (score := word.score or 0.0) >= token._.metaphor_score:
                    token._.metaphor_score, token._.is_metaphor = score, word.is_metaphor
                    for name, value in word.values.items():
                        token._.set(f"metaphor_{name}", value)
            if word.is_metaphor:
                spans[span.start, span.end] = span
        doc.spans[self._spans_key] = list(spans.values())

    def to_disk(self, path: Path, exclude: Iterable[str] = ()) -> None:
        """Copies the model in, so the pipeline gives the same marks wherever it is loaded."""
        source = model_file(self._model)
        suffix = PACKED if source.suffix == PACKED else ".tar.gz"
        copy = Path(path, f"model{suffix}")
        if source.resolve() != copy.resolve():
            shutil.rmtree(path, ignore_errors=True)
            copy.parent.mkdir(parents=True)
            shutil.copyfile(source, copy)

    def from_disk(self, path: Path, exclude: Iterable[str] = ()) -> "MetaphorComponent":
        copies = sorted(Path(path).resolve().glob("model.*"))
        if not copies:
            raise MetaphorError(f"{path}: the pipeline's model is missing")
        self._model = str(copies[0])
        self.__dict__.pop("_detector", None)
        return self
