"""Turns a study's paths into marked texts: from saved marks, from the cache, or by the model."""

import hashlib
import os
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from metaphor_allennlp.common.errors import MetaphorError, describe, warn
from metaphor_allennlp.detection.word_table import WordTable, table_of
from metaphor_allennlp.formats import json_lines
from metaphor_allennlp.study.mark_cache import MarkCache
from metaphor_allennlp.text.documents import Document, files_among, read_documents

Source = Document | WordTable  # Still to be marked, or marked already.

_USUAL_THRESHOLD = 0.5


def files_of(paths: Sequence[str], folder: Path, tables: Sequence[Path]) -> list[str]:
    """The study's own folder and tables are no texts, even where they lie among them."""
    own, passed_over = folder.resolve(), {path.resolve() for path in tables}
    files: dict[Path, str] = {}
    for given in paths:
        if (top := Path(given).expanduser().resolve()) == own:
            raise MetaphorError(f"{given}: is an input; give -s another folder for the results")
        for name in files_among([given]):
            path = Path(name).expanduser().resolve()
            is_own = path in passed_over or top in own.parents and own in path.parents
            if path in files:
                warn(f"{name}: is given twice, and counts once")
            elif path == top or not is_own:
                files[path] = name
    return list(files.values())


def file_checksum(name: str | Path) -> str | None:
    if not os.path.isfile(path := os.path.expanduser(name)) or not os.access(path, os.R_OK):
        return None
    with open(path, "rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def described(name: str | Path) -> dict[str, Any]:
    return {"file": str(name), "sha256": file_checksum(name)}


def sources_of(
    files: Sequence[str], encoding: str | None, text_column: str | None, threshold: float | None
) -> list[Source]:
    if threshold is not None and not 0 < threshold <= 1:
        raise MetaphorError(f"the threshold must be above 0 and at most 1, not {threshold}")
    paths = {name: Path(name).expanduser() for name in files}
    marked = [name for name in files if json_lines.is_saved(paths[name])]
    sources: list[Source] = [each for name in marked for each in _saved(paths[name], threshold)]
    if others := [name for name in files if name not in marked]:
        sources += read_documents(*others, encoding=encoding, text_column=text_column)
    if not sources:
        raise MetaphorError("there are no texts among the inputs")
    name, times = Counter(source.name for source in sources).most_common(1)[0]
    if times > 1:
        raise MetaphorError(f"{name}: {times} texts have this name; give each text once")
    return sources


def _saved(path: Path, wanted: float | None) -> Iterator[WordTable]:
    tables = [table_of(each, each.threshold) for each in json_lines.read_saved(path)]
    used = tables[0].threshold
    if wanted and wanted < used:
        warn(f"{path}: has no novelty or domain for the words that score under {used:g}")
    for table in tables:
        marked = table.marked if wanted is None else table.scores >= wanted
        yield replace(table, threshold=wanted or used, marked=marked)


def not_yet_marked(
    documents: Sequence[Document], cache: MarkCache, tables: dict[str, WordTable], failed: list[str]
) -> dict[str, Document]:
    """Reads each document. One in the cache goes into `tables`, and a bad one into `failed`."""
    waiting, known = {}, len(tables)
    for document in documents:
        try:
            text = document.text if isinstance(document.text, str) else "".join(document.text)
        except (MetaphorError, OSError) as error:
            print(f"error: {describe(error)}", file=sys.stderr)
            failed.append(document.name)
            continue
        document = replace(document, text=[text])
        if (table := cache.get(document)) is None:
            waiting[document.name] = document
        else:
            tables[document.name] = table
    if found := len(tables) - known:
        print(f"Marked in an earlier run: {found:,} of {len(documents):,} texts.", file=sys.stderr)
    return waiting
