"""Writes a study's folder."""

from collections.abc import Sequence
from contextlib import suppress
from hashlib import sha256
from itertools import count
from pathlib import Path
from typing import Any

from metaphor_allennlp import __version__
from metaphor_allennlp.common.errors import MetaphorError, warn
from metaphor_allennlp.common.storage import (
    format_stamp,
    read_json,
    refuse_to_replace,
    write_json,
    written_whole,
)
from metaphor_allennlp.page.builder import write_page
from metaphor_allennlp.study import correction, csv_files, intervals, keyness, rates
from metaphor_allennlp.study.findings import Findings
from metaphor_allennlp.study.inputs import file_checksum

PAGE, RECORD = "report.html", "study.json"
_NEAREST = 6
_TABLES = ("groups.csv", "rates.csv", "texts.csv", "keyness.csv", "words.csv")


def check_folder(folder: Path, inputs: Sequence[str | Path]) -> None:
    if folder.exists() and not folder.is_dir():
        raise MetaphorError(f"{folder}: is a file, and -s needs a folder")
    for name in (PAGE, RECORD, *_TABLES):
        refuse_to_replace(folder / name, inputs)
    folder.mkdir(parents=True, exist_ok=True)


def write_results(folder: Path, found: Findings, about: dict[str, Any], given: list[Path]) -> str:
    """Returns the name of the sample's file. `given` has the user's tables."""
    corpus = found.corpus
    tables = (
        found.groups,
        rates.category_rows(corpus, found.counts),
        rates.text_rows(corpus, found.counts),
        found.keyness,
        csv_files.word_rows(corpus),
    )
    for name, rows in zip(_TABLES, tables, strict=True):
        csv_files.write_rows(folder / name, rows, keyness.COLUMNS * (name == "keyness.csv"))
    models = list({str(text.model): text.model for text in corpus.texts}.values())
    with written_whole(folder / PAGE) as whole, whole.open("w", encoding="utf-8") as file:
        names = " and ".join(f"{m['name']} {m['checksum']}" if m else "(unknown)" for m in models)
        write_page(file, corpus.texts, names, corpus.texts[0].threshold, _for_page(found))
    sample = _write_sample(folder, found, given)
    record = {
        **format_stamp("study"),
        "version": __version__,
        "model": models[0] if len(models) == 1 else None,
        **about,
        "methods": {
            "rate": intervals.METHOD,
            "keyness": keyness.METHOD,
            "checked_rate": correction.METHOD,
        },
        "sample": sample,
        "cautions": found.cautions,
        "groups": found.groups,
        "texts": [
            {"file": text.name, "group": corpus.groups[group], "words": len(text)}
            | {key: getattr(text, key) for key in ("language", "scheme", "threshold")}
            | ({"model": text.model} if len(models) > 1 else {})
            for text, group in zip(corpus.texts, corpus.group_of_text, strict=True)
        ],
    }
    write_json(folder / RECORD, record)
    return str(sample["file"])


def _for_page(found: Findings) -> dict[str, Any]:
    """`quantiles` has Student's t by the number of texts, of which a filter may leave fewer."""
    most = max(row["texts"] for row in found.groups)
    return {
        "groups": [row | {"name": row["group"]} for row in found.groups],
        "groupOfText": found.corpus.group_of_text.tolist(),
        "quantiles": [(t := intervals.quantile(n)) and round(t, 6) for n in range(most + 1)],
        "key": [row for row in found.keyness if row["significant"] and row["z"] > 0],
        "nearest": sorted(found.keyness, key=lambda row: -row["z"])[:_NEAREST],
        "tested": len({(row["kind"], row["item"]) for row in found.keyness}),
        "sample": found.sample.words,
        "draw": found.sample.draw,
        "checked": list(found.checked.labels.items()),
        "counted": list(found.checked.sampled),
        "cautions": [f"{each[0].upper()}{each[1:]}." for each in found.cautions],
    }


def _write_sample(folder: Path, found: Findings, given: list[Path]) -> dict[str, Any]:
    """The user corrects this file in place, so it is replaced only if it is as a run left it."""
    # Where more is to be checked, what has been need not be done again.
    labels = {} if {*found.sample.words} <= found.checked.labels.keys() else found.checked.labels
    content = csv_files.sample_file(found.corpus, found.sample, labels)
    drawn = {"draw": found.sample.draw, "words": len(found.sample.words)}
    earlier = _earlier_sample(folder)
    names = (f"sample-{number}.csv" if number > 1 else "sample.csv" for number in count(1))
    for name in names:
        path, own = folder / name, earlier.get("file") == name
        if not path.exists():
            break
        now = file_checksum(path)
        untouched = now == sha256(content).hexdigest() or own and now == earlier.get("sha256")
        if untouched and not any(path.samefile(each) for each in given):
            break
        if own and drawn.items() <= earlier.items():
            return earlier
    if name != "sample.csv":
        warn(f"{folder / 'sample.csv'}: is kept for your corrections; the new sample is {name}")
    with written_whole(path) as whole:
        whole.write_bytes(content)
    # A file that holds checked labels may be their only copy by the next run.
    return {"file": name, **drawn, "sha256": None if labels else file_checksum(path)}


def _earlier_sample(folder: Path) -> dict[str, Any]:
    with suppress(MetaphorError, OSError, KeyError, TypeError, ValueError):
        return dict(read_json(folder / RECORD)["sample"])
    return {}
