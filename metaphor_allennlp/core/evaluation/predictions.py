"""Any system's predictions, lined up with the scored words."""

import gzip
import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import accumulate
from pathlib import Path
from typing import Any, NamedTuple

from metaphor_allennlp.core.corpora import exchange, formats, rows, shared_task
from metaphor_allennlp.core.errors import MetaphorError, error_at
from metaphor_allennlp.core.evaluation import answers
from metaphor_allennlp.core.evaluation.alignment import Alignment, align
from metaphor_allennlp.core.evaluation.gold import Word
from metaphor_allennlp.core.labels import cells
from metaphor_allennlp.core.labels.sentence import Sentence
from metaphor_allennlp.core.marks.columns import COLUMNS
from metaphor_allennlp.core.storage import FORMAT_VERSIONS, check_format, written_whole
from metaphor_allennlp.core.text.sheet import Row, Sheet, open_sheet

_HEADER = "id,label\n"
_ID = {"id", "token_id"}
_LABEL = (*rows.PREDICTION_NAMES, "label")

_GOLD = {*cells.LABEL_NAMES, "labels", "label_seq", "tags"}
# Our own tables have these, and they may hold only 0 and 1.
_NO_LABELS = {*_ID, *COLUMNS, "checked", "target_index"}

Key = tuple[str, int | None]  # A sentence without its spaces, and where its one target starts.


class Predictions(NamedTuple):
    """A label for each scored word. `alignment` is for a language model's answers."""

    labels: list[int]
    alignment: Alignment | None = None


def read_predictions(path: Path, words: Sequence[Word]) -> Predictions:
    """Read any system's predictions for the words."""
    file = open_sheet(path)
    if (labels := _as_written(file.text, words)) is not None:
        return Predictions(labels)
    if answers.TAG.match(file.text.lstrip()):  # A first line such as "[[Floods]] of" is not JSON.
        labels, alignment = align(answers.from_lines(file), words)
    elif (records := answers.from_records(file)) is not None:
        labels, alignment = align(records, words)
    else:
        try:
            labels = _exact_labels(file, path, words)
        except MetaphorError:
            if _is_structured(file):
                raise
            labels, alignment = align(answers.from_lines(file), words)
            # A text with no tag is taken for answers only if it plainly holds these sentences.
            misfits = len(alignment.unaligned) + len(alignment.unused_lines)
            is_tagged = any(map(answers.TAG.search, file.lines))
            if not is_tagged and misfits >= alignment.sentences / 2:
                raise
        else:
            if labels == [word.target.label for word in words]:
                _refuse_a_copy_of_the_gold(file, path)
            return Predictions(labels)
    if len(alignment.unaligned) == alignment.sentences:
        raise MetaphorError(f"{path}: none of the answers fits a sentence of the data")
    return Predictions(labels, alignment)


def read_labels(path: Path, words: Sequence[Word]) -> list[int]:
    return read_predictions(path, words).labels


def _refuse_a_copy_of_the_gold(file: Sheet, path: Path) -> None:
    """Refuse a table whose labels are all right, if another of its columns holds labels too."""

    def holds_labels(cell: Any) -> bool:
        parts = cell if isinstance(cell, list) else re.findall(r"[\w.-]+", str(cell))
        given = [part for part in parts if part is not None]
        return all(map(cells.is_label, given)) and bool(given)

    table = [row for _, row in file.rows(lambda names: bool(_GOLD & set(names))) or ()]
    names = list(table[0]) if table else []
    if set(names).isdisjoint((*rows.PREDICTION_NAMES, "format_version")):
        for name in (each for each in names if each not in _GOLD and each not in _NO_LABELS):
            if all(holds_labels(row.get(name, "")) for row in table):
                raise MetaphorError(
                    f"{path}: its column {min(_GOLD & set(names))} is the gold labels, and {name} "
                    "holds labels too; name the system's column `prediction`"
                )


def _as_written(text: str, words: Sequence[Word]) -> list[int] | None:
    """Read what `write_labels` wrote for these words, much faster than a table is parsed."""
    if not text.startswith(_HEADER):
        return None
    lines = text.removeprefix(_HEADER).splitlines()
    is_in_order = [line[:-2] for line in lines] == [word.id for word in words]
    if is_in_order and all(line.endswith((",0", ",1")) for line in lines):
        return [int(line[-1]) for line in lines]
    return None


def _is_structured(file: Sheet) -> bool:
    """Whether the file is in a format whose faults must not pass for text that did not align."""
    is_export = re.match(r"\s*<\?xml|#FORMAT=|# ?(sent_id|text) =", file.text) is not None
    return is_export or file.is_json or file.rows(rows.is_header) is not None


def _exact_labels(file: Sheet, path: Path, words: Sequence[Word]) -> list[int]:
    """Read labels of which none may be missing, extra or repeated."""
    if (exported := exchange.parse(file.text, path)) is not None:
        return _by_sentence(exported, words, path)
    if file.is_json:
        records = file.rows(bool) or []
        if all(_has_ids(record) for _, record in records):
            return _by_id(records, words, path)
        return _by_sentence(_from_json(records, path), words, path)
    if (table := _id_table(file)) is not None:
        return _by_id(table, words, path)
    return _by_sentence(formats.parse_table(file, path, predicted=True), words, path)


def write_labels(path: Path, words: Sequence[Word], labels: Sequence[int]) -> None:
    """The shared task's format, which holds none of the corpus's text."""
    lines = (f"{word.id},{label}\n" for word, label in zip(words, labels, strict=True))
    content = (_HEADER + "".join(lines)).encode()
    with written_whole(path) as partial:
        partial.write_bytes(gzip.compress(content, mtime=0) if path.suffix == ".gz" else content)


def _has_ids(names: Iterable[str]) -> bool:
    names = set(names)
    has_words = rows.is_header(names) or ("id" not in names and names & {"word", "token", "form"})
    return bool(names & _ID and names & set(_LABEL)) and not has_words


def _id_table(file: Sheet) -> list[Row] | None:
    first = next((line for each in file.lines if (line := each.lstrip(",;\t "))), "")
    if not shared_task.is_token_list(first):
        return file.rows(_has_ids)
    lines = (re.findall(r'[^\s,;"]+', line) for line in file.lines)
    return [
        (number, {"id": line[0], "label": ",".join(line[1:])})
        for number, line in enumerate(lines, 1)
        if line
    ]


def _by_id(table: list[Row], words: Sequence[Word], path: Path) -> list[int]:
    found = []
    for line, row in table:
        try:
            label = cells.parse_label(next(row[name] for name in _LABEL if name in row))
        except ValueError as error:
            raise error_at(path, line, str(error)) from error
        found.append((str(row.get("id", row.get("token_id"))), label))
    counts = Counter(name for name, _ in found)
    wanted = dict.fromkeys(word.id for word in words)
    _refuse(
        path,
        "ids",
        missing=[name for name in wanted if name not in counts],
        extra=[name for name in counts if name not in wanted],
        repeated=[name for name, count in counts.items() if count > 1],
    )
    labels = dict(found)
    return [labels[word.id] for word in words]


def _from_json(records: list[Row], path: Path) -> list[Sentence]:
    kept = []
    for line, record in records:
        version = record.get("format_version", FORMAT_VERSIONS["predictions"])
        check_format({"format": "predictions", "format_version": version}, "predictions", path)
        if "target_index" in record and "label" in record:  # Its other words were not judged.
            record.pop("tags", None)
        if record.get("words") != []:
            kept.append((line, record))
    return rows.parse_rows(kept, path, predicted=True)


def _by_sentence(predicted: list[Sentence], words: Sequence[Word], path: Path) -> list[int]:
    """Sentences are matched by their characters, so their order and their splitting may differ."""
    one_target = all(len(sentence.targets) == 1 for sentence in predicted)

    def key(sentence: Sentence, index: int) -> Key:
        return "".join(sentence.words), _edges(sentence)[index] if one_target else None

    waiting: dict[Key, list[Sentence]] = defaultdict(list)
    for sentence in predicted:
        if sentence.targets:
            waiting[key(sentence, sentence.targets[0].index)].append(sentence)
    given = Counter({name: len(sentences) for name, sentences in waiting.items()})

    # A tagger may have been given each sentence once, or once for each row that holds it.
    ways: list[Callable[[Word], object]] = [lambda w: w.sentence_number, lambda w: w.row_number]
    readings = []
    for way in [lambda w: w.id] if one_target else ways:
        units: dict[object, list[Word]] = defaultdict(list)
        for word in words:
            units[way(word)].append(word)
        keyed = [(key(unit[0].row, unit[0].target.index), unit) for unit in units.values()]
        wanted = Counter(name for name, _ in keyed)
        readings.append((keyed, wanted - given, given - wanted))
    keyed, missing, extra = min(readings, key=lambda r: r[1].total() + r[2].total())
    last = {name: unit[0] for name, unit in keyed}
    _refuse(
        path,
        "targets" if one_target else "sentences",
        missing=[f"{last[name].id} {_opening(last[name].row)}" for name in missing.elements()],
        extra=[_opening(waiting[name][0]) for name in extra.elements() if name not in last],
        repeated=[_opening(waiting[name][0]) for name in extra if name in last],
    )

    labels: dict[str, int | None] = {}
    for name, unit in keyed:
        labels |= _carried_over(waiting[name].pop(0), unit)
    _refuse(path, "labels", missing=[name for name, label in labels.items() if label is None])
    return [labels[word.id] or 0 for word in words]


def _edges(sentence: Sentence) -> list[int]:
    return list(accumulate(map(len, sentence.words), initial=0))


def _carried_over(predicted: Sentence, unit: list[Word]) -> dict[str, int | None]:
    """Carry marks to other tokens: a word is marked if a predicted word that overlaps it is."""
    labels = {target.index: target.label for target in predicted.targets}
    if predicted.words == unit[0].row.words:
        return {word.id: labels.get(word.target.index) for word in unit}
    theirs, ours = _edges(predicted), _edges(unit[0].row)
    found = {}
    for word in unit:
        start, end = ours[word.target.index : word.target.index + 2]
        overlap = range(bisect_right(theirs, start) - 1, bisect_right(theirs, end - 1))
        given = [label for index in overlap if (label := labels.get(index)) is not None]
        found[word.id] = max(given, default=None)
    return found


def _opening(sentence: Sentence) -> str:
    return '"' + " ".join(sentence.words[:6]) + " ..." * (len(sentence.words) > 6) + '"'


def _refuse(path: Path, what: str, **faults: list[str]) -> None:
    listed = [
        f"{what} {fault}: {len(names):,} ({', '.join(names[:5])}{', ...' * (len(names) > 5)})"
        for fault, names in faults.items()
        if names
    ]
    if listed:
        raise MetaphorError(f"{path}: does not fit the data; {'; '.join(listed)}")
