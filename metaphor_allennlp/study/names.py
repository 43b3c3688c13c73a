"""Finds the document that a cell of a table means, and lists names in a message."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

_LISTED = 5


def _parts(name: str) -> tuple[str, ...]:
    plain = unicodedata.normalize("NFC", re.sub(r"^'(?=[=+@-])", "", name.strip())).casefold()
    return tuple(part for part in re.split(r"[/\\]", plain) if part not in ("", "."))


class Names:
    """A name may have more or fewer folders than the file, other letter case, or no ending."""

    def __init__(self, names: Sequence[str]) -> None:
        self._names = names
        self._exact: dict[str, list[int]] = defaultdict(list)
        for number, name in enumerate(names):
            self._exact[name].append(number)

    @cached_property
    def _by_parts(self) -> tuple[dict[tuple[str, ...], list[int]], ...]:
        """Index the documents by their whole paths, and by the ends of those."""
        whole, tails = defaultdict(list), defaultdict(list)
        for number, name in enumerate(self._names):
            *folders, file = _parts(name) or ("",)
            for form in {file, re.sub(r"\.\w+(\.gz|\.bz2|\.xz)?$", "", file)}:
                whole[*folders, form].append(number)
                for cut in range(len(folders) + 1):
                    tails[*folders[cut:], form].append(number)
        return whole, tails

    def find(self, name: str) -> list[int]:
        """The documents that fit best. A name with folders of its own must agree on the last."""
        if found := self._exact.get(name):
            return found
        parts, (whole, tails) = _parts(name), self._by_parts
        if found := whole.get(parts) or tails.get(parts):
            return found
        for cut in range(1, len(parts)):
            among = tails if cut < len(parts) - 1 else whole
            if found := among.get(parts[cut:]):
                return found
        return []


def listed(items: Sequence[object], between: str = ", ") -> str:
    more = f" and {len(items) - _LISTED:,} more" if len(items) > _LISTED else ""
    return between.join(map(str, items[:_LISTED])) + more


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
