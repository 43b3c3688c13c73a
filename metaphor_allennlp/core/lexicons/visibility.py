"""How often each word occurs in image captions and in Brown, and the class that this gives it."""

import gzip
import json
import math
import re
import string
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from metaphor_allennlp.core.errors import MetaphorError, error_at
from metaphor_allennlp.core.storage import RESOURCES, check_format, format_stamp, written_whole
from metaphor_allennlp.core.text.decoding import read_text

SHIPPED_TABLE = RESOURCES / "visibility.tsv.gz"
CLASSES = ("unknown", "stop", "visual", "non_visual")

_FORMAT = "visibility-table"
_HEADER = "word\tvisual\tbrown\tstop"
_ROW = re.compile(r"([^\t]+)\t(\d{1,18})\t(\d{1,18})\t([01])")


@dataclass(frozen=True)
class VisibilityTable:
    visual: Counter[str]
    brown: Counter[str]
    stop_words: frozenset[str]
    sources: list[dict[str, Any]]

    @cached_property
    def words(self) -> list[str]:
        return sorted({*self.visual, *self.brown, *self.stop_words, *string.punctuation})

    def word_class(self, word: str) -> str:
        word = word.lower()
        if word in self.stop_words or (len(word) == 1 and word in string.punctuation):
            return "stop"
        if self.visual[word]:
            return "visual"
        return "non_visual" if self.brown[word] else "unknown"

    def grade(self, word: str) -> float:
        """From -1 (Brown only) to 1 (captions only): (v - b) / (v + b + 2) for counts v and b.

        The counts are first scaled as if both corpora had the same size. The 2 keeps a word that
        was seen once or twice away from the ends.
        """
        word = word.lower()
        visual, brown = self.visual[word] / self._scale, self.brown[word] * self._scale
        return (visual - brown) / (visual + brown + 2)

    @cached_property
    def _scale(self) -> float:
        return math.sqrt(max(self.visual.total(), 1) / max(self.brown.total(), 1))

    def save(self, path: Path) -> None:
        about = json.dumps({**format_stamp(_FORMAT), "sources": self.sources})
        rows = (
            f"{word}\t{self.visual[word]}\t{self.brown[word]}\t{int(word in self.stop_words)}"
            for word in self.words
        )
        content = "\n".join([f"# {about}", _HEADER, *rows, ""]).encode("utf-8")
        compressed = path.suffix.lower() == ".gz"
        with written_whole(path) as partial:
            partial.write_bytes(gzip.compress(content, mtime=0) if compressed else content)

    @classmethod
    def load(cls, path: Path = SHIPPED_TABLE) -> "VisibilityTable":
        first, *lines = read_text(path).split("\n")
        try:
            about = json.loads(first.removeprefix("#"))
        except ValueError as error:
            raise MetaphorError(f"{path}: not a table from `allennlp build-visibility`") from error
        check_format(about, _FORMAT, path)
        visual: Counter[str] = Counter()
        brown: Counter[str] = Counter()
        stop_words = set()
        for number, line in enumerate(lines, 2):
            if line == _HEADER or not line.strip():
                continue
            if (row := _ROW.fullmatch(line)) is None:
                raise error_at(path, number, "expected a word, two counts and 0 or 1, between tabs")
            visual[row[1]], brown[row[1]] = int(row[2]), int(row[3])
            if row[4] == "1":
                stop_words.add(row[1])
        return cls(+visual, +brown, frozenset(stop_words), about.get("sources", []))
