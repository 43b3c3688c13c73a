"""DATA, which is a file or a name, to sentences."""

import difflib
import warnings
from dataclasses import replace
from functools import cache
from itertools import chain
from pathlib import Path

from metaphor_allennlp.core.corpora import (
    downloads,
    folds,
    gordon,
    lcc,
    mappings,
    named_texts,
    psu_cmc,
    shared_task,
    tagged,
    vuamc,
)
from metaphor_allennlp.core.corpora.catalogue import (
    CORPORA,
    ETS_CORPUS,
    ETS_TEST_VERBS,
    ETS_TOKENS,
    LEXICONS,
    VUA_HEADER,
    VUAMC,
)
from metaphor_allennlp.core.corpora.formats import read_file
from metaphor_allennlp.core.errors import MetaphorError, MetaphorWarning
from metaphor_allennlp.core.labels.sentence import Sentence
from metaphor_allennlp.core.storage import RESOURCES
from metaphor_allennlp.core.text.decoding import read_text
from metaphor_allennlp.core.text.sheet import open_sheet

FOLDED = ("mohx", "trofi", "sample")
TEST_FOLDS = "test-folds"
_OWN_PARTS = {"figurative": ["train", "dev"], "mappings": ["train", "dev", "test"]}
_HELD_OUT_PARTS = ("dev", "dev-clean", "dev-sample", "test", "test-verbs")

# Labelled literal throughout, but in effect never annotated.
_UNANNOTATED = {f"b1g-fragment02 {number}" for number in range(766, 1401)}


def parts_of(corpus: str) -> list[str]:
    if corpus in _OWN_PARTS:
        return _OWN_PARTS[corpus]
    if corpus not in FOLDED:
        return list(CORPORA[corpus].parts)
    by_fold = [f"fold{fold}/{part}" for fold in range(folds.FOLD_COUNT) for part in folds.PARTS]
    return ["", TEST_FOLDS, *by_fold, *(folds.PARTS if corpus == "sample" else ())]


def read_sentences(data: str | Path) -> list[Sentence]:
    """One Sentence for each row of a file or of a named data set. A file wins over a name."""
    path = Path(data).expanduser()
    name = _name(data)
    names = [f"{corpus}/{part}".rstrip("/") for corpus in CORPORA for part in parts_of(corpus)]
    if name is None:
        return tagged.read(path) if path.suffix == tagged.SUFFIX else read_file(path)
    if name in names:
        corpus, _, part = name.partition("/")
        # The faults of these files, such as bytes that are not UTF-8, are not the user's.
        with warnings.catch_warnings(action="ignore", category=MetaphorWarning):
            return _read_named(corpus, part)
    if path.is_dir():
        raise MetaphorError(f"{data}: is a folder, and a file or a data name is needed here")
    close = difflib.get_close_matches(name, names, n=1, cutoff=0.55)
    hint = f"did you mean {close[0]}? " if close and not path.suffix else ""
    raise MetaphorError(f"{data}: no such file or data name; {hint}`allennlp data` lists the names")


def training_part(data: str) -> str | None:
    """The name of the training data that goes with a named dev or test set."""
    stem, _, part = (_name(data) or "").rpartition("/")
    return f"{stem}/train" if part in _HELD_OUT_PARTS else None


def listed_ids(data: str) -> list[str] | None:
    """Gao's test verbs are the shared task's, row for row, but 395 have another index."""
    return (
        read_text(downloads.fetch(ETS_TEST_VERBS)).split()
        if _name(data) == "vua-verb/test"
        else None
    )


def _name(data: str | Path) -> str | None:
    path = Path(data).expanduser()
    return None if path.exists() and not path.is_dir() else str(data).strip().rstrip("/").lower()


def lexicon_path(name: str) -> Path:
    """The file for the path or the name of a lexical resource."""
    path = Path(name).expanduser()
    if not path.is_file() and name in LEXICONS:
        return downloads.fetch(LEXICONS[name].parts[""])
    if not path.exists():
        raise MetaphorError(f"{name}: no such file or data name; `allennlp data` lists the names")
    return path


def _read_named(corpus: str, part: str) -> list[Sentence]:
    entry = CORPORA[corpus]
    if corpus in FOLDED:
        whole = RESOURCES / "sample.tsv" if corpus == "sample" else downloads.fetch(entry.parts[""])
        rows = read_file(whole)
        if not part:
            return rows
        numbers = folds.make_folds(rows, "gao")
        if part == TEST_FOLDS:
            return [rows[number] for number in sorted(chain(*numbers))]
        fold, _, role = part.rpartition("/")
        number = int(fold.removeprefix("fold") or 0)
        return folds.select(rows, numbers, number, role)

    if corpus.startswith("lcc-"):
        return _lcc(corpus, part)
    if corpus == "figurative":
        return tagged.read(RESOURCES / f"figurative-{part}{tagged.SUFFIX}")
    if corpus == "mappings":
        return list(_mappings(part))
    if corpus == "gordon":
        return gordon.read(downloads.fetch(entry.parts[part]), part)
    if corpus == "psu-cmc":
        return psu_cmc.read(downloads.fetch(entry.parts[part]))
    if corpus == "vua-types":
        splits = {"": ("train", "dev", "test"), "train": ("train", "dev"), "test": ("test",)}
        rows = [row for split in splits[part] for row in _read_named("vua18", split)]
        rows = vuamc.with_types(rows, map(downloads.fetch, VUAMC))
        return vuamc.telling_rows(rows) if part == "train" else rows
    if part == "dev-sample":
        return _read_named(corpus, "dev-clean")[::10]
    if part == "dev-clean":
        return [row for row in _read_named(corpus, "dev") if row.id not in _UNANNOTATED]
    if VUA_HEADER in entry.also_needs and downloads.find(entry.parts[part]) is None:
        downloads.fetch(VUA_HEADER)  # The corpus's terms ask that it go with every copy.
    if corpus == "vua20" and part in ("train", "dev"):
        return _vua20_without_overlap(part)
    rows = read_file(downloads.fetch(entry.parts[part]))
    if corpus == "vua-novelty":
        return _by_vua_split(rows, part)
    if part in ("train", "dev") and entry.parts["train"] == entry.parts["dev"]:
        return [row for number, row in enumerate(rows) if (number % 10 == 0) == (part == "dev")]
    if part == "test-verbs":
        verbs = set(read_text(downloads.fetch(ETS_TEST_VERBS)).split())
        return [r for r in rows if f"{r.id} {r.targets[0].index + 1}".replace(" ", "_") in verbs]
    if (corpus, part) == ("vua18-melbert", "test"):
        genres = {row.id: row.genre for row in _read_named("vua18", "test")}
        return [replace(row, genre=genres[row.id]) for row in rows]
    return rows


@cache
def _mappings(part: str) -> list[Sentence]:
    @cache
    def documents(name: str) -> dict[str, str]:
        if name in LEXICONS:
            return named_texts.as_stored(name)
        return mappings.documents_of(read_sentences(name))

    if part == "dev":
        return mappings.read([downloads.fetch(CORPORA["mappings"].parts[part])], part, documents)
    return mappings.read(sorted((RESOURCES / "mappings").glob("*.jsonl")), part, documents)


def _by_vua_split(rows: list[Sentence], part: str) -> list[Sentence]:
    training = {row.id for row in read_file(downloads.fetch(ETS_CORPUS))}
    dev = {row.id for row in _read_named("vua18", "dev")}
    ids = {"train": training - dev, "dev": dev, "train-full": training}
    chosen = (r for r in rows if (r.id in ids[part] if part in ids else r.id not in training))
    return [row for row in chosen if row.targets]


def _lcc(corpus: str, part: str) -> list[Sentence]:
    """A training set gives up the sentences that a dev set in its language holds too."""
    path = downloads.fetch(CORPORA[corpus].parts[part])
    if corpus == "lcc-source":
        judged = [
            row for name in CORPORA[corpus].also_needs for row in read_file(downloads.fetch(name))
        ]
        rows = lcc.with_domains(open_sheet(path).rows(lcc.is_header) or [], judged)
    else:
        rows = read_file(path)
    if part == "dev":
        return rows
    english = ("lcc-en", "lcc-source")
    names = english if corpus in english else [corpus]
    held_out = {row.words for name in names for row in _lcc(name, "dev")}
    return [row for row in rows if row.words not in held_out]


def _vua20_without_overlap(part: str) -> list[Sentence]:
    """VUA-20 has no dev set. Ours is VUA-18's dev sentences, which its training set gives up."""
    held_out = {sentence.id for sentence in _read_named("vua18", "dev")}
    if part == "train":
        return [row for row in _read_named("vua20", "train-full") if row.id not in held_out]
    tokens = downloads.fetch(ETS_TOKENS)
    rows = shared_task.parse_token_list(read_text(tokens), tokens, [downloads.fetch(ETS_CORPUS)])
    return [row for row in rows if row.id in held_out]
