"""All that a study knows of the folders of earlier releases.

Version 2 (release 0.3) stored each text's marks as one JSON entry. Version 1 (release 0.2) stored
none, and drew its sample by other lots. A sample is stratified by the marks, so the labels of such
a sample give the same corrected rates only with the earlier lots and the earlier marks.
"""

import base64
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain, count
from pathlib import Path
from typing import Any
from uuid import uuid4

import numpy as np

from metaphor_allennlp.core.errors import MetaphorError, warn
from metaphor_allennlp.core.marks.columns import DIMENSIONS
from metaphor_allennlp.core.marks.document import MarkedDocument
from metaphor_allennlp.core.storage import file_checksum, read_json
from metaphor_allennlp.study.coding.matching import WordFinder
from metaphor_allennlp.study.coding.sampling import Sample, drawn_by
from metaphor_allennlp.study.corpus import Corpus
from metaphor_allennlp.study.inputs.materials import Materials
from metaphor_allennlp.study.labels import Label
from metaphor_allennlp.study.layers import Layers
from metaphor_allennlp.study.names import counted
from metaphor_allennlp.study.settings import PathName
from metaphor_allennlp.study.user_tables import read_rows

_ARRAYS = {"sentence_starts": "<i4", "starts": "<i4", "ends": "<i4", "scores": "<f8"}
_ARRAYS |= {"is_metaphor": "?", "is_word": "?"}

_OWN_DRAW, _CONTINUED = "draw-", "order-"  # How version 1's draws begin, and those that go on.
_ASIDE = "version-1"
_RESULTS = ("report.html", "groups.csv", "rates.csv", "texts.csv", "keyness.csv", "words.csv")
_RECORD = "study.json"
_NEEDED = ("file", "start", "label")
_UNUSABLE = (MetaphorError, OSError, LookupError, TypeError, ValueError)


def marks_in(entry: dict[str, Any]) -> MarkedDocument:
    """Read a text's entry in the marks of version 2."""

    def array(content: str, kind: str) -> np.ndarray:
        return np.frombuffer(base64.b64decode(content), kind)

    values = {
        name: array(own, "<f4").reshape(-1, len(DIMENSIONS)) if isinstance(own, str) else own
        for name, own in entry["values"].items()
    }
    arrays: dict[str, Any] = {k: array(entry["arrays"][k], kind) for k, kind in _ARRAYS.items()}
    spans = {name: array(own, "<i4").reshape(-1, 2) for name, own in entry["spans"].items()}
    about = {"name": "", "metadata": {}, "text": entry["text"], "start": 0, **entry["origin"]}
    return MarkedDocument(**about, **arrays, values=values, spans=spans)


def listing(found: dict[str, Any]) -> dict[str, Any]:
    """Add to the stored materials what version 2 lacked. It kept checked files' `labels` there."""
    return {"ungrouped": [], "asked": [], "changed_since_version_1": [], "id": uuid4().hex} | found


def given_options(record: dict[str, Any]) -> dict[str, Any]:
    """Give the options as the user gave them. A record of version 2 has defaults filled in."""
    return record.get("given") or record.get("settings", {})


def set_results_aside(folder: Path, record: dict[str, Any]) -> dict[str, Any]:
    """Move the results of version 1, which may hold edits, and give a record of what is left."""
    if record.get("format_version") != 1:
        return record
    names = chain([_ASIDE], (f"{_ASIDE}-{number}" for number in count(2)))
    (aside := next(folder / name for name in names if not (folder / name).exists())).mkdir()
    for name in (*_RESULTS, _RECORD):
        with suppress(FileNotFoundError):
            (folder / name).rename(aside / name)
    warn(f"{folder}: the results of an earlier release are kept in {aside}")
    sample = record.get("sample") or {}
    return {"files": {sample["file"]: sample.get("sha256")} if "file" in sample else {}}


def continued_sample(
    corpus: Corpus, materials: Materials, size: int, draws: Mapping[int, str]
) -> Sample | None:
    """Go on with version 1's sample, if any of the answers' `draws` is from it."""
    if not any(draw.startswith((_OWN_DRAW, _CONTINUED)) for draw in draws.values()):
        return None
    if changed := materials.changed_since_version_1:
        warn(
            "the sample was drawn from an earlier release's marks, which differ in "
            f"{counted(len(changed), 'word')}; the corrected rates hold, and the precision "
            "and recall are those of the earlier marks"
        )
    return _sample(corpus, size, materials.settings.seed, changed)


def earlier_name(sample: Sample) -> str:
    return sample.draw.replace(_CONTINUED, _OWN_DRAW)


def also_sampled(sample: Sample, draws: Mapping[int, str]) -> set[int]:
    """In version 1, people deleted the rows that they had not checked, and the others counted."""
    name = earlier_name(sample)
    return {word for word in sample.words if name != sample.draw and draws.get(word) == name}


def sample_in_browsers(corpus: Corpus, materials: Materials) -> dict[str, Any]:
    """Give the sample to which the labels belong that version 1's page left in a browser."""
    settings = materials.settings
    sample = _sample(corpus, settings.sample_size, settings.seed, materials.changed_since_version_1)
    return {"draw": earlier_name(sample), "words": sample.words}


def is_untouched_sample(
    path: Path, columns: Collection[str], labels: Sequence[Label], agrees_with_model: bool
) -> bool:
    """Tell whether a file is a sample of version 1, which came filled in, with nothing changed."""
    if not ("in_context" in columns and labels):
        return False
    if not all(label.draw.startswith(_OWN_DRAW) for label in labels):
        return False
    recorded = _recorded_samples([path.parent]).values()
    return agrees_with_model or any(each.get("sha256") == file_checksum(path) for each in recorded)


def with_earlier_marks(materials: Materials, places: Iterable[PathName]) -> Materials:
    """Add the words that version 1 of this study marked differently, if its results are found.

    They may lie in one of the `places`, or beside a checked file. They are used only if they give
    their recorded sample again, and so not if the texts, the groups or words.csv have changed.
    """
    beside = (Path(name).parent for name in materials.settings.checked)
    if not (samples := _recorded_samples(Path(p).expanduser() for p in (*places, *beside))):
        return materials
    corpus = Layers(materials).automatic
    for folder, recorded in samples.items():
        with suppress(*_UNUSABLE):
            changed = np.flatnonzero(_marks_in(folder / "words.csv", corpus) != corpus.marked)
            words = changed.tolist()
            if earlier_name(_sample(corpus, 0, materials.settings.seed, words)) == recorded["draw"]:
                return replace(materials, changed_since_version_1=words) if words else materials
    return materials


def _recorded_samples(places: Iterable[Path]) -> dict[Path, dict[str, Any]]:
    """Find version 1's results in these folders, and give what each says of its sample."""
    found = {}
    for folder in dict.fromkeys(each for place in places for each in (place, place / _ASIDE)):
        with suppress(*_UNUSABLE):
            record = read_json(folder / _RECORD)
            if (record["format"], record["format_version"]) == ("study", 1):
                found[folder] = dict(record["sample"])
    return found


def _marks_in(table: Path, corpus: Corpus) -> np.ndarray:
    starts = defaultdict(list)
    for _, row in read_rows(table, lambda names: set(_NEEDED) <= set(names), ", ".join(_NEEDED)):
        if int(row["label"]):
            starts[row["file"]].append(int(row["start"]))
    named = WordFinder(corpus).texts_named
    by_text = {text: own for file, own in starts.items() for text in named(file)}
    texts = enumerate(np.split(corpus.column("starts"), corpus.firsts[1:]))
    return np.concatenate([np.isin(own, by_text.get(text, [])) for text, own in texts])


def _sample(corpus: Corpus, size: int, seed: int, changed: list[int]) -> Sample:
    """Draw lots by the whole text. `changed` are the words that had the other mark."""
    marked = corpus.marked.copy()
    marked[changed] ^= True
    copies: Counter[str] = Counter()
    lots = []
    for checksum, words in zip(corpus.texts.checksums, corpus.sizes.tolist(), strict=True):
        copies[checksum] += 1
        # NumPy keeps the raw stream the same from one release to the next.
        lots.append(np.random.PCG64([seed, copies[checksum], int(checksum, 16)]).random_raw(words))
    return drawn_by(corpus, marked, np.concatenate(lots) / 2.0**64, size, _CONTINUED)
