"""Rows with named cells to sentences: Gao's CSVs, MelBERT's TSVs, and users' own tables."""

import re
from collections.abc import Collection
from typing import Any

from metaphor_allennlp.core.corpora import targets
from metaphor_allennlp.core.errors import error_at
from metaphor_allennlp.core.labels import cells, coders
from metaphor_allennlp.core.labels.sentence import Sentence, Target
from metaphor_allennlp.core.text.sheet import Row

PREDICTION_NAMES: tuple[str, ...] = (
    "prediction",
    "predictions",
    "predicted",
    "predict",
    "pred",
    "preds",
    "y_pred",
)
PREDICTION_NAMES += ("y_hat", "pred_label", "pred_labels", "predicted_label", "predicted_labels")

_LISTED = 10

# The names that each role goes by. The first that a row has is used.
_COLUMNS = {
    "sentence": ("words", "sentence", "sentence_txt", "tokens", "text"),
    "index": ("target_index", "target_idx", "word_index", "verb_idx", "v_index", "w_index"),
    "word": ("target", "target_word", "word"),
    "lemma": ("lemma", "verb"),
    "label": cells.LABEL_NAMES,
    "labels": ("label_seq", "labels", "tags"),
    "pos": ("pos_seq", "pos"),
    "text_id": ("txt_id", "text_idx"),
    "sentence_id": ("sen_ix", "sentence_idx", "sentence_id"),
}
_KNOWN = {"index", "id", "genre"}.union(*_COLUMNS.values())  # Any other column is a value.


def is_header(names: Collection[str]) -> bool:
    roles = {role for role, aliases in _COLUMNS.items() if not set(aliases).isdisjoint(names)}
    return "sentence" in roles and len(roles) > 1


def cell(row: dict[str, Any], role: str) -> Any:
    for name in _COLUMNS[role]:
        if name in row and row[name] not in (None, ""):
            return row[name]
    return None


def parse_rows(rows: list[Row], source: object, predicted: bool = False) -> list[Sentence]:
    """A Sentence for each row. With `predicted`, predictions are read in place of labels."""
    sentences, rows = [], coders.settled(rows, source)
    lemmas = any(_names_a_lemma(row) for _, row in rows)
    faults: dict[int, str] = {}
    for line, row in rows:
        try:
            guess = next((name for name in PREDICTION_NAMES if predicted and name in row), None)
            sentences.append(_parse_row(_as_labels(row, row[guess]) if guess else row, lemmas))
        except ValueError as error:
            faults[line] = str(error)
    if faults:
        first, *rest = faults
        listed = ", ".join(map(str, rest[:_LISTED])) + ", ..." * (len(rest) > _LISTED)
        others = f" ({len(faults):,} rows have a fault; see also line {listed})" if rest else ""
        raise error_at(source, first, faults[first] + others)
    _check_base(sentences, rows, source)
    return sentences


def _as_labels(row: dict[str, Any], predicted: Any) -> dict[str, Any]:
    """Put a row's prediction in place of its label, or of its list of labels."""
    kept = {k: v for k, v in row.items() if k not in (*_COLUMNS["label"], *_COLUMNS["labels"])}
    return kept | {
        "label" if cells.is_label(predicted) or predicted in (None, "") else "labels": predicted
    }


def _is_from_detect(row: dict[str, Any]) -> bool:
    ours = {"start", "end", "word", "sentence"} <= row.keys() or "word_start" in row
    return ours and cell(row, "index") is None and isinstance(cell(row, "sentence"), str)


def _names_a_lemma(row: dict[str, Any]) -> bool:
    word, sentence = cell(row, "word"), cell(row, "sentence")
    if cell(row, "index") is not None or word is None or cells.is_index(word):
        return False
    usable = isinstance(sentence, str) and len(sentence) <= cells.MAX_CHARACTERS
    words = sentence.split() if usable and not _is_from_detect(row) else []
    if targets.is_spelled_out(str(word), words):
        return False
    return any(targets.is_form_of(each, str(word)) for each in words)


def target_index(row: dict[str, Any], words: tuple[str, ...], lemmas: bool = False) -> int:
    """The word that a row asks about, which it may give by its index, by itself, or by both.

    `lemmas` says that other rows of its file give their targets uninflected.
    """
    index, word = cell(row, "index"), cell(row, "word")
    if index is None and cells.is_index(word) and str(word) not in words:
        index, word = word, None
    if index is None:
        named = word if word is not None else cell(row, "lemma")
        if named is None:
            raise ValueError("no target: give the word as target, or its place as target_index")
        return targets.find_word(str(named), words, is_lemma=lemmas or word is None)
    place = cells.parse_index(index, words)
    if word is not None and not targets.holds(words[place], str(word)):
        early = place > 0 and targets.holds(words[place - 1], str(word))
        hint = "; the indices look 1-based, and the first word must be 0" if early else ""
        raise ValueError(f"the target is {word!r}, but word {place} is {words[place]!r}{hint}")
    return place


def _parse_row(row: dict[str, Any], lemmas: bool) -> Sentence:
    if cell(row, "sentence") is None:
        raise ValueError("the sentence is missing")
    sentence = cell(row, "sentence")
    words = cells.parse_words(
        targets.unescaped(sentence) if isinstance(sentence, str) else sentence
    )
    if cell(row, "labels") is not None:
        found = _every_word(row, words)
    else:
        is_verb = "verb" in row or "verb_idx" in row
        pos = _tag(cell(row, "pos")) or ("VERB" if is_verb else None)
        labelled = any(name in row for name in _COLUMNS["label"])
        label = cells.parse_label(cell(row, "label")) if labelled else None
        if _is_from_detect(row):
            start = (
                cells.parse_number(row["word_start"], "word_start") if "word_start" in row else None
            )
            word, language = _word_of(row, start), cells.parse_language(row.get("language"))
            words, index = targets.in_raw_text(cell(row, "sentence"), word, start, language)
        else:
            index = target_index(row, words, lemmas)
        values = {k: v for k, v in row.items() if k not in _KNOWN and v not in (None, "")}
        found = (Target(index, label, pos, _tag(cell(row, "lemma")), values),)
    return Sentence(words, found, _sentence_id(row), _tag(row.get("genre")))


def _word_of(row: dict[str, Any], start: int | None) -> str:
    """A row's word. It is taken from the sentence if a spreadsheet may have rewritten its cell,
    as happens to "true", "195,000" and "1/2"."""
    word, edges = str(cell(row, "word")), [row.get("start"), row.get("end")]
    if start is None or not all(map(cells.is_index, edges)):
        return word
    first, last = (cells.parse_number(edge, "offset") for edge in edges)
    own = targets.unescaped(cell(row, "sentence"))[start : start + last - first]
    return own if re.fullmatch(r"(?i)true|false|\S*\d\S*", own) else word


def _every_word(row: dict[str, Any], words: tuple[str, ...]) -> tuple[Target, ...]:
    labels = cells.parse_list(cell(row, "labels"), "labels", words)
    tags = cells.parse_list(cell(row, "pos") or [None] * len(words), "POS tags", words)
    lemmas = cells.parse_list(row.get("lemmas") or [None] * len(words), "lemmas", words)
    return tuple(
        Target(index, cells.parse_label(label), _tag(tag), _tag(lemma))
        for index, (label, tag, lemma) in enumerate(zip(labels, tags, lemmas, strict=True))
        if label is not None
    )


def _tag(value: Any) -> str | None:
    return None if value in (None, "", "_") else str(value)


def _sentence_id(row: dict[str, Any]) -> str | None:
    if cell(row, "text_id") is not None:
        return f"{cell(row, 'text_id')} {cell(row, 'sentence_id')}"
    # MelBERT's `index` is "<text> <sentence>" in the VUA files, and a row number in the others.
    index = row.get("index", row.get("id"))
    return None if cells.is_index(index) else _tag(index)


def _check_base(sentences: list[Sentence], rows: list[Row], source: object) -> None:
    """Refuse a file whose lemmas mostly sit one word before its indices.

    A single row proves nothing, since the lemmatiser does not know every form.
    """
    right, early = 0, []
    for sentence, (line, row) in zip(sentences, rows, strict=True):
        for target in sentence.targets if cell(row, "labels") is None else ():
            if target.lemma is None:
                continue
            if targets.holds(sentence.words[target.index], target.lemma):
                right += 1
            elif target.index and targets.holds(sentence.words[target.index - 1], target.lemma):
                early.append(line)
    if len(early) > right:
        cause = f"the indices look 1-based in {len(early)} rows, and the first word must be 0"
        raise error_at(source, early[0], cause)
