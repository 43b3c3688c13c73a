"""What a detector finds in a sentence."""

from dataclasses import dataclass

Values = list[dict[str, float]]


@dataclass(frozen=True)
class MarkedSentence:
    """The lists run parallel. `offsets` and `start` count characters of the whole document.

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

    @property
    def metaphors(self) -> list[str]:
        return [word for word, tag in zip(self.words, self.tags, strict=True) if tag]


def is_word(token: str) -> bool:
    """Punctuation is neither marked nor counted."""
    return any(character.isalnum() for character in token)
