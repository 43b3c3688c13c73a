"""Gives the sentences and labels of any data, for use outside this package."""

import json
from pathlib import Path
from typing import Any

from metaphor_allennlp.core.errors import MetaphorError
from metaphor_allennlp.core.evaluation.gold import Word, read_words, readable, sentence_id
from metaphor_allennlp.core.evaluation.tables import TABLE_SUFFIXES, write_table
from metaphor_allennlp.core.storage import written_whole

_LISTS = {"pos": "pos", "lemmas": "lemma", "novelty": "novelty", "domains": "domain"}
_COLUMNS = ("id", "sentence", "target_index", "target", "label")


def read_data(data: str | Path) -> list[dict[str, Any]]:
    """Read a named data set or a labelled file, as one dict for each sentence.

    A dict has `id`, `sentence`, `words` and `labels` (1, 0, or None for a word that was not
    annotated). Where the data has them, it also has `genre`, and the lists `pos`, `lemmas`,
    `novelty` and `domains`.
    """
    words = read_words(str(data))
    lists = {"labels": "label"} | {key: name for key, name in _LISTS.items() if _has(words, name)}
    has_genres = any(word.row.genre for word in words)
    records: dict[int, dict[str, Any]] = {}
    for word in words:
        if word.sentence_number not in records:
            text = word.row.words
            records[word.sentence_number] = {
                "id": sentence_id(word),
                "sentence": " ".join(map(readable, text)),
                "words": list(text),
                **{key: [None] * len(text) for key in lists},
                **({"genre": word.row.genre} if has_genres else {}),
            }
        for key, name in lists.items():
            records[word.sentence_number][key][word.target.index] = word.target.value(name)
    return list(records.values())


def export(data: str, path: Path) -> int:
    """Save the data in the format that the file's name gives. Return the number of lines."""
    suffix = path.suffix.lower()
    if suffix in TABLE_SUFFIXES:
        return _write_targets(read_words(data), path)
    if suffix not in (".jsonl", ".txt"):
        raise MetaphorError(f"{path}: the name must end in .jsonl, .csv, .tsv or .txt")
    records = read_data(data)
    lines = (json.dumps(each) if suffix == ".jsonl" else each["sentence"] for each in records)
    with written_whole(path) as whole, whole.open("w", encoding="utf-8") as file:
        file.writelines(f"{line}\n" for line in lines)
    return len(records)


def _unspaced(word: str) -> str:
    """Take the spaces out of each word, since in a table they divide the words."""
    return "_".join(readable(word).split()) or "_"


def _has(words: list[Word], name: str) -> bool:
    return any(word.target.value(name) is not None for word in words)


def _write_targets(words: list[Word], path: Path) -> int:
    extras = [name for name in _LISTS.values() if _has(words, name)]
    genre = ["genre"] if any(word.row.genre for word in words) else []
    rows = (
        {
            "id": sentence_id(word),
            "sentence": " ".join(map(_unspaced, word.row.words)),
            "target_index": word.target.index,
            "target": _unspaced(word.text),
            "genre": word.row.genre,
            **{name: word.target.value(name) for name in ("label", *extras)},
        }
        for word in words
    )
    write_table(path, [*_COLUMNS, *extras, *genre], rows)
    return len(words)
