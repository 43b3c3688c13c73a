"""Declares each value that a word can have.

The writers, the readers, keyness and the page all work from this list. So a new column needs a head
that gives it and a declaration here, and nothing else.
"""

from dataclasses import dataclass
from typing import Any, Literal

SENSES = ("auditory", "gustatory", "haptic", "interoceptive", "olfactory", "visual")
DIMENSIONS = (*SENSES, "foot_leg", "hand_arm", "head", "mouth", "torso")

SCORE_DIGITS = 4

# A `word` is the index of another word of the sentence. A `profile` has a number for each of the
# sensorimotor DIMENSIONS. `any` is for the value of a user's own head, which has no declaration.
Type = Literal["text", "number", "flag", "word", "profile", "any"]
WordClass = Literal["words", "metaphors", "content metaphors"]


@dataclass(frozen=True)
class Column:
    """One value of a word. It is None for the words outside the class that it `applies_to`.

    `listed_as` is its key in a prediction, if that is not its name. Tables round a number to
    `digits`, and a file that is read back must keep it within `limits`. With `keyness`, a study
    tests which of its values mark a group out.
    """

    name: str
    type: Type
    description: str
    applies_to: WordClass = "words"
    listed_as: str = ""
    digits: int = 3
    limits: tuple[float, float] = (float("-inf"), float("inf"))
    keyness: bool = False

    @property
    def key(self) -> str:
        return self.listed_as or self.name

    def rounded(self, value: Any) -> Any:
        """The value as a table shows it. Adding 0 turns -0.0 into 0.0."""
        if isinstance(value, bool):
            return int(value)
        return round(value, self.digits) + 0.0 if isinstance(value, float) else value

    def accepts(self, value: Any, words: int) -> bool:
        """Whether a file may hold this value, in a sentence of so many words."""
        if value is None or self.type == "any":
            return True
        if self.type == "number":
            return isinstance(value, int | float) and self.limits[0] <= value <= self.limits[1]
        if self.type == "word":
            return type(value) is int and 0 <= value < words
        if self.type == "profile":
            numbers = map(value.get, DIMENSIONS) if isinstance(value, dict) else [None]
            return all(isinstance(number, int | float) for number in numbers)
        return isinstance(value, str) if self.type == "text" else value in (0, 1)


@dataclass(frozen=True)
class SpanLayer:
    """Stretches of words within a sentence. A table gives a word the text of its span."""

    name: str
    description: str
    listed_as: str


_COLUMNS = (
    Column("lemma", "text", "the dictionary form", listed_as="lemmas", keyness=True),
    Column("pos", "text", "the part of speech, as a Universal tag"),
    Column(
        "novelty",
        "number",
        "how fresh the metaphor is, from -1 (conventional) to 1 (novel)",
        "content metaphors",
        limits=(-1, 1),
    ),
    Column("domain", "text", "the source domain", "content metaphors", "domains", keyness=True),
    Column(
        "domain_family",
        "text",
        "the family of the source domain",
        "content metaphors",
        "domain_families",
        keyness=True,
    ),
    Column(
        "basic_meaning",
        "text",
        "the word's basic meaning, from the source lexicon",
        "content metaphors",
        "basic_meanings",
    ),
    Column("topic", "word", "the word that the metaphor is about", "content metaphors", "topics"),
    Column(
        "target_domain",
        "text",
        "the domain of what the metaphor is about",
        "content metaphors",
        "target_domains",
        keyness=True,
    ),
    Column(
        "metaphor_type",
        "text",
        "indirect, direct (as in a simile), or the signal of a direct metaphor",
        listed_as="metaphor_types",
    ),
    Column("is_content", "flag", "whether it is a noun, lexical verb, adjective or adverb"),
    Column(
        "salience",
        "number",
        "the chance that an analyst would code the metaphor, and not pass over it as dead",
        "content metaphors",
        limits=(0, 1),
    ),
    Column(
        "mapping_score",
        "number",
        "how sure the model is of both the source and the target",
        "content metaphors",
        limits=(0, 1),
    ),
    Column("basic", "profile", "the sensorimotor values of the word alone"),
    Column("contextual", "profile", "the sensorimotor values of the word in its sentence"),
)
_SPAN_LAYERS = (SpanLayer("expression", "the words of one metaphor", "expressions"),)

COLUMNS = {column.name: column for column in _COLUMNS}
SPAN_LAYERS = {layer.name: layer for layer in _SPAN_LAYERS}


def column_named(name: str) -> Column:
    return COLUMNS.get(name) or Column(name, "any", name.replace("_", " "))


def column_listed_as(key: str) -> Column:
    return next((column for column in COLUMNS.values() if column.key == key), column_named(key))


def usual_names() -> list[str]:
    """The values that every model's output has, so that two models' outputs have one shape."""
    return [name for name, column in COLUMNS.items() if column.type != "profile"]


def profile_names() -> list[str]:
    return [name for name, column in COLUMNS.items() if column.type == "profile"]
