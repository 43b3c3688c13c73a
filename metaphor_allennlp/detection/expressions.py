"""Groups the words of one metaphor into an expression. Every mark is in exactly one."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise

from metaphor_allennlp.core.labels.domains import GENERAL_FAMILY
from metaphor_allennlp.core.lexicons.targets import is_physical, target_domains
from metaphor_allennlp.core.storage import RESOURCES
from metaphor_allennlp.core.text.languages import language_named
from metaphor_allennlp.detection.sentence_words import Words

Span = tuple[int, int]

_LONGEST_GAP = 4  # Words between two metaphors of one expression.
_SURE_PARTICLES = ("up", "down", "out", "off", "away", "back", "apart", "aside", "forward", "forth")
_PARTICLES = (
    *_SURE_PARTICLES,
    "together",
    "along",
    "around",
    "ahead",
    "behind",
    "over",
    "on",
    "in",
)
_PASSIVE = ("be", "been", "being", "is", "are", "was", "were")
_USUAL_TOPICS = ("economy and business", "money")
_POSSESSIVES = frozenset(["my", "your", "his", "her", "its", "our", "their", "'s"])
_OBJECTS = frozenset(["me", "you", "him", "her", "it", "us", "them"])
_MODIFIERS = ("DET", "ADJ", "ADV")


def runs_of(marks: Sequence[bool]) -> list[Span]:
    """Group adjacent marks. This serves where the parts of speech are not known."""
    places = [place for place, mark in enumerate(marks) if mark]
    pairs = [(a, b + 1) for a, b in pairwise(places) if b == a + 1]
    return _merged([*pairs, *((place, place + 1) for place in places)])


def expressions(
    words: Words, families: Sequence[str | None], types: Sequence[str | None]
) -> list[Span]:
    """Find the expressions of an English sentence, as sorted spans that do not overlap."""
    spans = [(place, place + 1) for place, mark in enumerate(words.marks) if mark]
    for place in words.metaphors:
        spans += _idioms_at(words, place)
        spans.append((place, _end_with_particles(words, place)))
    # The second list passes over a marked adjective, as in "pass the bright torch".
    heads = [place for place in words.metaphors if words.tags[place] != "ADJ"]
    for first, second in {*pairwise(words.metaphors), *pairwise(heads)}:
        if _belong_together(words, first, second, families):
            spans.append((first, second + 1))
    compared = [place for place, kind in enumerate(types) if kind in ("direct", "signal")]
    spans += [(a, b + 1) for a, b in pairwise(compared) if _are_near(words, a, b)]
    return [(start, end) for start, end in _merged(spans) if any(words.marks[start:end])]


def _merged(spans: list[Span]) -> list[Span]:
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and start < merged[-1][1]:
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        else:
            merged.append((start, end))
    return merged


def _end_with_particles(words: Words, place: int) -> int:
    """Take in a verb's particle ("pick it up"), and then marked prepositions ("sink into").

    Those after a passive or an object are left, since they seldom belong to the verb.
    """
    end, length = place + 1, len(words.forms)
    if words.tags[place] != "VERB":
        return end
    particle = end + (end < length and words.forms[end] in _OBJECTS)
    form = words.forms[particle] if particle < length else None
    if form in _SURE_PARTICLES or (form in _PARTICLES and words.tags[particle] != "ADP"):
        end = particle + 1
    is_passive = place and words.forms[place - 1] in _PASSIVE and words.forms[place][-3:] != "ing"
    if is_passive or particle > place + 1:
        return end
    while end < length and words.marks[end] and words.tags[end] in ("ADP", "PART", "ADV"):
        end += 1
    return end


def _are_near(words: Words, first: int, second: int) -> bool:
    gap = range(first + 1, second)
    return len(gap) <= _LONGEST_GAP and not any(
        words.tags[place] == "PUNCT" and words.forms[place] != "-" for place in gap
    )


def _belong_together(words: Words, first: int, second: int, families: Sequence[str | None]) -> bool:
    """Two metaphors do if they share a source, are adjacent, or are a verb and its noun.

    The last case needs a physical noun or a light verb, as in "pass the torch" and "take steps".
    Dead metaphors of the economy stay apart, so that "growth" can be the topic of "strong growth".
    """
    if not _are_near(words, first, second):
        return False
    gap = range(first + 1, second)
    between = {words.tags[place] for place in gap}
    if families[first] == families[second] and families[first] not in (None, GENERAL_FAMILY):
        return "CCONJ" not in between or between.isdisjoint(("NOUN", "PROPN", "PRON"))
    pair = words.tags[first], words.tags[second]
    if not gap and set(pair) != {"NOUN", "VERB"}:
        return target_domains().get(words.lemmas[second]) not in _USUAL_TOPICS
    if not all(_is_linking(words, place, pair) for place in gap):
        return False
    if pair == ("NOUN", "NOUN"):
        return is_physical(words.lemmas[first]) and is_physical(words.lemmas[second])
    if pair == ("VERB", "NOUN") and families[first] == GENERAL_FAMILY:
        return True
    if pair in (("VERB", "NOUN"), ("ADJ", "NOUN")):
        return is_physical(words.lemmas[second])
    return pair in (("NOUN", "VERB"), ("NOUN", "ADJ")) and is_physical(words.lemmas[first])


def _is_linking(words: Words, place: int, pair: tuple[str | None, str | None]) -> bool:
    """Tell whether a word can stand inside a phrase whose ends have these parts of speech."""
    form, tag = words.forms[place], words.tags[place]
    if pair[1] != "NOUN":
        return form in language_named().auxiliaries or tag == "ADV" or form in ("not", "-")
    if tag in _MODIFIERS or form in _POSSESSIVES or form in ("of", "-"):
        return True
    return pair[0] == "VERB" and (words.marks[place] or form in _PARTICLES)


@cache
def _idioms() -> dict[str, list[tuple[list[str], int]]]:
    """Map a word to the idioms that hold it, and to its place in each."""
    found = defaultdict(list)
    for line in (RESOURCES / "idioms.txt").read_text("utf-8").splitlines():
        for place, word in enumerate(idiom := line.split()):
            found[word].append((idiom, place))
    return dict(found)


def _idioms_at(words: Words, place: int) -> Iterator[Span]:
    for key in {words.lemmas[place], words.forms[place]}:
        for idiom, own in _idioms().get(key, ()):
            start, end = place - own, place - own + len(idiom)
            fits = start >= 0 and end <= len(words.forms)
            if fits and all(_is_word(words, at, word) for at, word in enumerate(idiom, start)):
                yield start, end


def _is_word(words: Words, place: int, word: str) -> bool:
    """In an idiom, `one's` stands for any possessive."""
    form = words.forms[place]
    return form in _POSSESSIVES if word == "one's" else word in (form, words.lemmas[place])
