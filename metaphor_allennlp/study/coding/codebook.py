"""The user's own sources, targets and categories, from `--codebook`, `--topic` and `--source`."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from metaphor_allennlp.core.errors import MetaphorError, error_at
from metaphor_allennlp.core.labels.mapping_names import target_names
from metaphor_allennlp.core.marks.columns import COLUMNS, SPAN_LAYERS
from metaphor_allennlp.detection.parts_of_speech import parse_tags
from metaphor_allennlp.study.coding.word_lists import entry_of
from metaphor_allennlp.study.labels import SOURCE, TARGET
from metaphor_allennlp.study.user_tables import read_sheets

NamedLists = Mapping[str, Iterable[str]]

NONE = "none"  # In a table, the code that says that there is no source or target.
CODE_NAMES = {"family": SOURCE, "domain_family": SOURCE, "source_domain": SOURCE}
CODE_NAMES |= {"target_domain": TARGET}
# What a table of words has already, and so no category can be called.
RESERVED = frozenset(
    (
        *("file", "start", "end", "word", "label", "score", "sentence", "word_start", "occurrence"),
        *("in_context", "group", "draw", "coder", "time", "note", "checked", "marked_words"),
        *("mapping", "total", "language", "scheme", "model", "model_checksum", "sentence_number"),
        *("is_metaphor", "reason", "variable", "answers", "from_file"),
    )
)

_LEMMA = ("lemma", "lemmas", "word", "words")
_REMARKS = ("", "note", "notes", "comment", "comments", "definition", "description", "example")


@dataclass(frozen=True)
class Codebook:
    """`codes` has the codes of a marked word, by its `lemma`, or by `lemma POS`. `targets` has the
    target of a metaphor by the lemma of its topic word. `categories` lists each one's values.
    `renamed` has the user's name for each of the model's targets and sources that has one."""

    codes: dict[str, dict[str, str]] = field(default_factory=dict)
    targets: dict[str, str] = field(default_factory=dict)
    categories: dict[str, list[str]] = field(default_factory=dict)
    renamed: dict[str, dict[str, str]] = field(default_factory=dict)

    @property
    def own_targets(self) -> set[str]:
        return set(filter(None, [*self.targets.values(), *self.renamed.get(TARGET, {}).values()]))

    def with_names(self, topics: NamedLists, sources: NamedLists) -> "Codebook":
        """Add `--topic`, which lists words and target domains, and `--source`."""
        words = _by_member("--topic", topics)
        renamed = {
            TARGET: {each: words[each] for each in target_names() if each in words},
            SOURCE: _by_member("--source", sources),
        }
        targets = self.targets | {entry_of(word): name for word, name in words.items()}
        return Codebook(self.codes, targets, self.categories, renamed)


def plain_name(name: str) -> str:
    """Spell a domain as findings do: FORWARD_MOVEMENT is `forward movement`."""
    return " ".join(name.replace("_", " ").lower().split())


def _by_member(option: str, lists: NamedLists) -> dict[str, str]:
    names: dict[str, str] = {}
    for name, members in lists.items():
        for member in map(plain_name, members):
            if names.setdefault(member, name) != name:
                raise MetaphorError(f"{option}: {member!r} is in both {names[member]} and {name}")
    return names


def split_list(text: str) -> list[str]:
    return [part.strip() for part in re.split("[,;]", text) if part.strip()]


def code_of(cell: Any) -> str:
    text = " ".join(re.sub(r"^'(?=[=+@-])", "", str(cell)).split())
    return "" if text.casefold() == NONE else text


def read_codebook(path: Path) -> Codebook:
    """Read a table or a workbook with a `lemma` column, and any of `pos`, `source` and `target`.

    Any other column is a category. A row with no lemma only declares its values.
    """
    book = Codebook()
    sheets = read_sheets(
        path,
        lambda names: sum(map(bool, names)) > 1 and any(name in _LEMMA for name in names),
        "a column named lemma, and source, target or a category",
    )
    for sheet, rows in sheets.items():
        for line, row in rows:
            try:
                _add_row(book, row)
            except (ValueError, MetaphorError) as error:
                raise error_at(
                    f"{path}, sheet {sheet}" if sheet else path, line, str(error)
                ) from error
    return book


def _add_row(book: Codebook, row: Mapping[str, Any]) -> None:
    filled = {name: cell for name, cell in row.items() if cell not in ("", None)}
    lemmas = [each for name in _LEMMA for each in split_list(str(filled.pop(name, "")))]
    tags = parse_tags(str(filled.pop("pos"))) if "pos" in filled else [""]
    codes = {CODE_NAMES.get(k, k): code_of(v) for k, v in filled.items() if k not in _REMARKS}
    for name in row:
        name = CODE_NAMES.get(name, name)
        if name in (*_LEMMA, *_REMARKS, "pos", SOURCE, TARGET, "domain", "basic_meaning"):
            continue
        if name in RESERVED or name in COLUMNS or name in SPAN_LAYERS:
            raise ValueError(
                f"a category cannot be called {name!r}, which the tables use; rename it"
            )
        values = book.categories.setdefault(name, [])
        known = {value.casefold() for value in values}
        declared = [codes.get(name, "")] if lemmas else split_list(codes.get(name, ""))
        values += [value for value in declared if value and value.casefold() not in known]
    # A target goes by the topic word. Beside a source, it is that of the marked word too.
    of_mark = {name: code for name, code in codes.items() if name != TARGET or SOURCE in codes}
    for lemma in filter(None, map(entry_of, lemmas)):
        if TARGET in codes:
            _set_once(book.targets, lemma, codes[TARGET], f"the target of {lemma!r}")
        for tag in tags if of_mark else ():
            own = book.codes.setdefault(f"{lemma} {tag}".strip(), {})
            for name, code in of_mark.items():
                _set_once(own, name, code, f"the {name} of {lemma!r}")


def _set_once(found: dict[str, str], key: str, code: str, what: str) -> None:
    if found.setdefault(key, code).casefold() != code.casefold():
        raise ValueError(f"{what} is {code!r} here, and {found[key]!r} in an earlier row")
