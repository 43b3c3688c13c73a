"""A sentence a line, with tags on some words: `The economy{t} is sinking{m} .`

`m` is an indirect metaphor, `d` a direct one, `s` its signal and `l` a literal word. `u` has a
topic and no label. `t` is the topic of the `m`, `d` and `u` words, which without it have none.
Numbers tell several apart, as in `{m1}`, `{t1}` and `{m2,t1}`. An id and a tab may start a line.
"""

import re
from pathlib import Path

from metaphor_allennlp.core.errors import error_at
from metaphor_allennlp.core.labels.sentence import Sentence, Target
from metaphor_allennlp.core.text.decoding import read_text

SUFFIX = ".tagged"

_TAGGED = re.compile(r"(.+)\{([^{}]+)\}")
_TAG = re.compile(r"([mdslut])(\d*)")
_LABELS = {"m": 1, "d": 1, "s": 0, "l": 0, "u": None}
_TYPES = {"m": "other", "d": "direct", "s": "signal", "l": "other", "u": None}


def read(path: Path) -> list[Sentence]:
    rows = []
    for number, line in enumerate(read_text(path).splitlines(), 1):
        try:
            rows += [_parse(line)] if line.strip() else []
        except ValueError as error:
            raise error_at(path, number, str(error)) from error
    return rows


def _parse(line: str) -> Sentence:
    name, _, text = line.strip().rpartition("\t")
    words, tags, topics = [], {}, {}
    for place, token in enumerate(text.split()):
        found = _TAGGED.fullmatch(token)
        words.append(found[1] if found else token)
        for each in found[2].split(",") if found else ():
            if not (tag := _TAG.fullmatch(each)):
                raise ValueError(f"{token} has the tag {each!r}; the tags are m, d, s, l, u and t")
            if tag[1] == "t":
                topics[tag[2]] = range(place, place + 1)
            else:
                tags[place] = tag.groups()
    targets = [
        Target(
            place,
            _LABELS[letter],
            values={
                "topic": topics.get(number, range(0)) if letter in "mdu" else None,
                "metaphor_type": _TYPES[letter],
            },
        )
        for place, (letter, number) in tags.items()
    ]
    return Sentence(tuple(words), tuple(targets), name or None)
