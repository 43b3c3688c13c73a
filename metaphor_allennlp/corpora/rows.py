"""Rows with named cells to sentences: Gao's CSVs, MelBERT's TSVs, and users' own tables."""

from collections.abc import Collection
from typing import Any

from metaphor_allennlp.corpora import cells
from metaphor_allennlp.corpora.sentence import Sentence, Target
from metaphor_allennlp.corpora.table import Row
from metaphor_allennlp.errors import error_at

_LISTED = 10

# The names that each role goes by. The first that a row has is used.
_COLUMNS = {
    "sentence": ("words", "sentence", "sentence_txt", "tokens", "text"),
    "index": ("target_index", "target_idx", "word_index", "verb_idx", "v_index", "w_index"),
    "word": ("target", "target_word", "word"),
    "lemma": ("lemma", "verb"),
    "label": ("label", "is_metaphor", "metaphor"),
    "labels": ("label_seq", "labels", "tags"),
    "pos": ("pos_seq", "pos"),
    "text_id": ("txt_id", "text_idx"),
    "sentence_id": ("sen_ix", "sentence_idx", "sentence_id"),
}


def is_header(names: Collection[str]) -> bool:
    roles = {role for role, aliases in _COLUMNS.items() if not set(aliases).isdisjoint(names)}
    return "sentence" in roles and len(roles) > 1


def cell(row: dict[str, Any], role: str) -> Any:
    for name in _COLUMNS[role]:
        if name in row and row[name] not in (None, ""):
            return row[name]
    return None


def parse_rows(rows: list[Row], source: object) -> list[Sentence]:
    sentences = []
    faults: dict[int, str] = {}
    for line, row in rows:
        try:
            sentences.append(_parse_row(row))
        except ValueError as error:
            faults[line] = str(error)
    if faults:
        first, *rest = faults
        listed = ", ".join(map(str, rest[:_LISTED])) + ", ..." * (len(rest) > _LISTED)
        others = f" ({len(faults):,} rows have a fault; see also line {listed})" if rest else ""
        raise error_at(source, first, faults[first] + others)
    _check_base(sentences, rows, source)
    return sentences


def target_index(row: dict[str, Any], words: tuple[str, ...]) -> int:
    """The word that a row asks about, which it may give by its index, by itself, or by both."""
    index, word = cell(row, "index"), cell(row, "word")
    if index is None and cells.is_index(word) and str(word) not in words:
        index, word = word, None
    if index is None:
        named = word if word is not None else cell(row, "lemma")
        if named is None:
            raise ValueError("no target: give the word as target, or its place as target_index")
        return cells.find_word(str(named), words)
    place = cells.parse_index(index, words)
    if word is not None and not cells.resembles(words[place], str(word)):
        early = place > 0 and cells.resembles(words[place - 1], str(word))
        hint = "; the indices look 1-based, and the first word must be 0" if early else ""
        raise ValueError(f"the target is {word!r}, but word {place} is {words[place]!r}{hint}")
    return place


def _parse_row(row: dict[str, Any]) -> Sentence:
    if cell(row, "sentence") is None:
        raise ValueError("the sentence is missing")
    words = cells.parse_words(cell(row, "sentence"))
    if cell(row, "labels") is not None:
        targets = _every_word(row, words)
    else:
        is_verb = "verb" in row or "verb_idx" in row
        pos = _tag(cell(row, "pos")) or ("VERB" if is_verb else None)
        labelled = any(name in row for name in _COLUMNS["label"])
        label = cells.parse_label(cell(row, "label")) if labelled else None
        targets = (Target(target_index(row, words), label, pos, _tag(cell(row, "lemma"))),)
    return Sentence(words, targets, _sentence_id(row), _tag(row.get("genre")))


def _every_word(row: dict[str, Any], words: tuple[str, ...]) -> tuple[Target, ...]:
    labels = cells.parse_list(cell(row, "labels"), "labels", words)
    tags = cells.parse_list(cell(row, "pos") or [None] * len(words), "POS tags", words)
    return tuple(
        Target(index, cells.parse_label(label), _tag(tag))
        for index, (label, tag) in enumerate(zip(labels, tags, strict=True))
        if label is not None
    )


def _tag(value: Any) -> str | None:
    return None if value in (None, "", "_") else str(value)


def _sentence_id(row: dict[str, Any]) -> str | None:
    if cell(row, "text_id") is not None:
        return f"{cell(row, 'text_id')} {cell(row, 'sentence_id')}"
    # MelBERT's `index` is "<text> <sentence>" in the VUA files, and a row number in the others.
    index = row.get("index")
    return None if cells.is_index(index) else _tag(index)


def _check_base(sentences: list[Sentence], rows: list[Row], source: object) -> None:
    """Refuse a file whose lemmas mostly sit one word before its indices.

    A single row proves nothing, since an irregular form ("went") does not resemble its lemma.
    """
    right, early = 0, []
    for sentence, (line, _) in zip(sentences, rows, strict=True):
        for target in sentence.targets:
            if target.lemma is None:
                continue
            if cells.resembles(sentence.words[target.index], target.lemma):
                right += 1
            elif target.index and cells.resembles(sentence.words[target.index - 1], target.lemma):
                early.append(line)
    if len(early) > right:
        cause = f"the indices look 1-based in {len(early)} rows, and the first word must be 0"
        raise error_at(source, early[0], cause)
