"""Model-labelled mappings: passages whose candidate words have a salience, a target and more.

A passage is one line of JSON. It holds its `text`, or else gives its place in a `document` of a
named `corpus`, with the CRC-32 of that stretch as its `check`. docs/data.md describes the labels.
"""

import re
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from metaphor_allennlp.core.errors import error_at
from metaphor_allennlp.core.labels.sentence import Sentence, Target
from metaphor_allennlp.core.text.decoding import read_text
from metaphor_allennlp.core.text.json_records import json_object
from metaphor_allennlp.core.text.languages import language_named
from metaphor_allennlp.core.text.segmenting import Segment, split_text

SALIENT_GRADE = 2  # From this grade up, an analyst would code the metaphor.

_ONE_TEST_DOCUMENT_IN = 12

Documents = Callable[[str], Mapping[str, str]]  # From a corpus's name to its texts, by name.


def read(paths: Iterable[Path], part: str, documents: Documents) -> list[Sentence]:
    """Read the sentences that hold a candidate. `train` and `test` divide each genre's documents.

    Only salient candidates are labelled as metaphors. The others have no label, since whether
    MIPVU counts them was not asked.
    """
    rows: list[Sentence] = []
    for path in paths:
        for number, line in enumerate(read_text(path).splitlines(), 1):
            passage = json_object(line, path, number)
            if part != "dev" and _is_test(passage) != (part == "test"):
                continue
            if (text := passage.get("text")) is None:
                whole = documents(passage["corpus"]).get(passage["document"], "")
                text = whole[passage["start"] : passage["end"]]
                if zlib.crc32(text.encode()) != passage["check"]:
                    raise error_at(path, number, f"its text in {passage['corpus']} has changed")
            rows += _sentences(text, passage)
    return rows


def documents_of(rows: Iterable[Sentence]) -> dict[str, str]:
    """Join a labelled corpus's sentences into its texts. A sentence with no id is a text alone."""
    numbered = defaultdict(list)
    alone: dict[str, None] = {}
    for row in rows:
        if row.id is None:
            alone[" ".join(row.words)] = None
        else:
            text, number = row.id.split()
            place = int(re.split(r"\D", number)[0])  # VUA has numbers such as 675a and 12_1.
            numbered[text].append((place, " ".join(row.words)))
    joined = {name: "\n\n".join(text for _, text in sorted(own)) for name, own in numbered.items()}
    return joined | {str(number): text for number, text in enumerate(alone)}


def _is_test(passage: dict[str, Any]) -> bool:
    name = passage.get("document") or passage["text"]
    return zlib.crc32(name.encode()) % _ONE_TEST_DOCUMENT_IN == 0


def _sentences(text: str, passage: dict[str, Any]) -> Iterator[Sentence]:
    genre = passage.get("genre") or passage["corpus"].partition("/")[0]
    for segment in split_text([text], language_named()):
        found = (_target(candidate, segment) for candidate in passage["candidates"])
        if targets := {target.index: target for target in found if target}:
            yield Sentence(tuple(segment.forms), tuple(targets.values()), genre=genre)


def _target(candidate: dict[str, Any], segment: Segment) -> Target | None:
    if not (own := _words_at(segment, candidate["start"], candidate["end"])):
        return None
    is_salient = candidate["salience"] >= SALIENT_GRADE
    values = {
        "salience": int(is_salient),
        "grade": candidate["salience"],
        "missed": candidate.get("missed", False),
        "target_domain": tuple(candidate.get("targets", ())) or None,
        "domain": candidate.get("source"),
    }
    for name, key in (("topic", "topic"), ("expression", "extent")):
        if key in candidate:
            values[name] = _words_at(segment, *(candidate[key] or (0, 0)))
    return Target(own[0], 1 if is_salient else None, values=values)


def _words_at(segment: Segment, start: int, end: int) -> range:
    """Find the sentence's words that overlap a stretch of the passage's characters."""
    places = [n for n, (first, last) in enumerate(segment.offsets) if first < end and start < last]
    return range(places[0], places[-1] + 1) if places else range(0)
