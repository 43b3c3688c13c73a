"""What a detector finds: in a word, a sentence and a document."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self

Values = list[dict[str, float]]

MARKS = ("words", "offsets", "tags", "scores")  # The lists that every prediction has.


@dataclass(frozen=True, slots=True)
class MarkedWord:
    """`start` and `end` count characters of the whole document.

    `score` is None if the word was not judged. `values` holds what else is known of it, such as
    its `lemma`, with None where there is nothing to say.
    """

    text: str
    start: int
    end: int
    score: float | None
    is_metaphor: bool
    values: Mapping[str, Any]


@dataclass(frozen=True)
class MarkedSentence:
    """`records` has one `MarkedWord` a word. The other lists run parallel to it, and there a word
    that was not judged scores 0.

    `text` includes the white space after the sentence. `basic` and `contextual` hold each word's 11
    sensorimotor values, if the model has them.
    """

    start: int
    text: str
    words: list[str]
    offsets: list[tuple[int, int]]
    scores: list[float]
    tags: list[int]
    basic: Values | None = None
    contextual: Values | None = None
    records: list[MarkedWord] = field(default_factory=list, repr=False, compare=False)

    @property
    def metaphors(self) -> list[str]:
        return [word for word, tag in zip(self.words, self.tags, strict=True) if tag]


def sentence_of(start: int, text: str, records: list[MarkedWord]) -> MarkedSentence:
    def column(name: str) -> Values | None:
        return [word.values[name] for word in records if word.values.get(name)] or None

    return MarkedSentence(
        start,
        text,
        [word.text for word in records],
        [(word.start, word.end) for word in records],
        [word.score or 0.0 for word in records],
        [int(word.is_metaphor) for word in records],
        column("basic"),
        column("contextual"),
        records,
    )


class _Stream(NamedTuple):
    name: str
    metadata: Mapping[str, Any]
    sentences: Iterable[MarkedSentence]


class DocumentStream(_Stream):
    """A document whose sentences are marked as they are asked for. They can be read once.

    It unpacks as its name, metadata and sentences. The rest is as in a `MarkedDocument`.
    """

    language: str
    scheme: str | None
    model: Mapping[str, str] | None

    def __new__(
        cls,
        name: str,
        metadata: Mapping[str, Any],
        sentences: Iterable[MarkedSentence],
        language: str = "en",
        scheme: str | None = None,
        model: Mapping[str, str] | None = None,
    ) -> Self:
        stream = super().__new__(cls, name, metadata, sentences)
        stream.language, stream.scheme, stream.model = language, scheme, model
        return stream

    def _replace(self, **changes: Any) -> Self:
        return type(self)(**self._asdict() | vars(self) | changes)


@dataclass(frozen=True)
class MarkedDocument:
    """`language` is an ISO 639-1 code, and `model` has a `name` and a `checksum`. A file that an
    earlier release saved gives no `scheme` or `model`."""

    name: str
    metadata: Mapping[str, Any]
    sentences: list[MarkedSentence]
    language: str = "en"
    scheme: str | None = None
    model: Mapping[str, str] | None = None

    def rows(self) -> Iterator[dict[str, Any]]:
        """One flat row for each word and punctuation mark. A value with parts gets a column for
        each, such as `basic_visual`, and a metadata key that is taken gets `document_` first."""
        for number, sentence in enumerate(self.sentences, 1):
            context = " ".join(sentence.text.split())
            for word in sentence.records:
                row = {
                    "file": self.name,
                    "sentence_number": number,
                    "start": word.start,
                    "end": word.end,
                    "word": word.text,
                    "score": word.score,
                    "is_metaphor": word.is_metaphor,
                    "sentence": context,
                    **dict(flat(word.values)),
                }
                yield row | {"document_" * (k in row) + str(k): v for k, v in self.metadata.items()}

    def to_pandas(self) -> Any:
        """The rows as a DataFrame. It needs pandas, which this package does not install."""
        import pandas

        return pandas.DataFrame(self.rows())


def flat(values: Mapping[str, Any]) -> Iterator[tuple[str, Any]]:
    """A value with parts gives one for each, such as `basic_visual`."""
    for name, value in values.items():
        if isinstance(value, Mapping):
            yield from ((f"{name}_{part}", each) for part, each in value.items())
        else:
            yield name, value
