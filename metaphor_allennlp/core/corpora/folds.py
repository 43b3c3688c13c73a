"""Ten-fold splits. A fold's dev rows are the next fold's test rows, so no row has two roles."""

import random
from collections import defaultdict
from collections.abc import Sequence

from metaphor_allennlp.core.errors import MetaphorError
from metaphor_allennlp.core.labels.sentence import Sentence
from metaphor_allennlp.core.text.normalising import lookup_key

FOLD_COUNT = 10
PARTS = ("train", "dev", "test")
SCHEMES = ("gao", "random", "lemma")


def make_folds(rows: Sequence[Sentence], scheme: str, seed: int = 0) -> list[list[int]]:
    """The row numbers of each fold.

    `gao` is Gao et al.'s recipe: shuffle with seed 0, cut equal slices and drop the remainder.
    `random` keeps the rows of a sentence together, and `lemma` the rows of a target's lemma.
    """
    if scheme == "gao":
        order = list(range(len(rows)))
        random.Random(0).shuffle(order)
        size = len(rows) // FOLD_COUNT
        return [order[fold * size : (fold + 1) * size] for fold in range(FOLD_COUNT)]

    by_key: dict[object, list[int]] = defaultdict(list)
    for number, row in enumerate(rows):
        by_key[_lemma(row) if scheme == "lemma" else row.words].append(number)
    groups = list(by_key.values())
    if len(groups) < FOLD_COUNT:
        kind = "lemmas" if scheme == "lemma" else "sentences"
        raise MetaphorError(f"ten folds need ten different {kind}, and there are {len(groups)}")
    random.Random(seed).shuffle(groups)
    folds: list[list[int]] = [[] for _ in range(FOLD_COUNT)]
    for group in groups:
        min(folds, key=len).extend(group)
    return folds


def select(
    rows: Sequence[Sentence], folds: Sequence[Sequence[int]], fold: int, part: str
) -> list[Sentence]:
    roles = {fold: "test", (fold + 1) % len(folds): "dev"}
    chosen = (numbers for index, numbers in enumerate(folds) if roles.get(index, "train") == part)
    return [rows[number] for numbers in chosen for number in numbers]


def _lemma(row: Sentence) -> str:
    if len(row.targets) != 1 or row.targets[0].lemma is None:
        raise MetaphorError("lemma folds need one target a row, and a column named lemma or verb")
    return lookup_key(row.targets[0].lemma)
