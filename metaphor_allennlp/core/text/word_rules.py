"""Tokenises the characters between two spaces, by rules that were saved from spaCy.

Importing spaCy imports torch wherever that is installed, which takes seconds. Saved rules also cut
a model's text in the same way whichever spaCy is installed.
"""

import re
from functools import lru_cache
from typing import Any

from metaphor_allennlp.core.storage import RESOURCES, read_json
from metaphor_allennlp.core.text.unspaced import CUTTERS, Cutter

LONGEST_RUN = 300  # The rules' time grows with the square of the characters between two spaces.

_SAVED_AS = {"no": "nb"}


class WordRules:
    is_spaced = True

    def __init__(self, rules: dict[str, Any]) -> None:
        self._prefix, self._suffix, self._infix, self._url = (
            re.compile(rules[name]) for name in ("prefix", "suffix", "infix", "url")
        )
        self._token = re.compile(rules.get("token", "(?!)"))
        self._exceptions = {each.replace(" ", ""): each.split() for each in rules["exceptions"]}
        self.split = lru_cache(maxsize=1 << 15)(self._split)

    def _split(self, run: str) -> tuple[str, ...]:
        """Split off prefixes and suffixes such as punctuation, then split the rest at infixes."""
        before: list[str] = []
        after: list[str] = []
        while run and not (self._listed(run) or self._token.match(run)):
            start = found.end() if (found := self._prefix.match(run)) else 0
            end = start + found.start() if (found := self._suffix.search(run[start:])) else len(run)
            if start and self._listed(run[start:]):
                end = len(run)
            elif end < len(run) and self._listed(run[:end]):
                start = 0
            if (start, end) == (0, len(run)):
                break
            before.append(run[:start])
            after.append(run[end:])
            run = run[start:end]
        middle = self._listed(run) or self._at_infixes(run)
        return tuple(filter(None, (*before, *middle, *reversed(after))))

    def _listed(self, run: str) -> list[str] | None:
        """The parts of a contraction or an abbreviation. DIDN'T is cut as didn't is."""
        parts = self._exceptions.get(run)
        if parts is None and "'" in run and (lower := self._exceptions.get(run.lower())):
            letters = iter(run)
            return ["".join(next(letters, "") for _ in part) for part in lower]
        return parts

    def _at_infixes(self, run: str) -> list[str]:
        if self._url.match(run) or self._token.match(run):
            return [run]
        parts, done = [], 0
        for infix in self._infix.finditer(run):
            if infix.start():
                parts += [run[done : infix.start()], infix[0]]
                done = infix.end()
        return [*parts, run[done:]]


class _UnspacedRules(WordRules):
    is_spaced = False

    def __init__(self, rules: dict[str, Any], cut: Cutter) -> None:
        super().__init__(rules)
        self._cut, self._split_word = cut, self.split
        self.split = self._split_run  # type: ignore[assignment]

    def _split_run(self, run: str) -> tuple[str, ...]:
        """Tokenise a long run in parts, which end at punctuation where there is any."""
        parts = re.findall(
            rf".{{1,{LONGEST_RUN}}}(?:$|(?<=[\u3001\u3002\uff0c]))|.{{1,{LONGEST_RUN}}}", run
        )
        return tuple(w for part in parts for cut in self._cut(part) for w in self._split_word(cut))


def rules_of(code: str) -> WordRules:
    """A language's tokenising rules, or spaCy's default ones if it has none of its own."""
    if code == "en":
        return WordRules(read_json(RESOURCES / "words-en.json"))
    saved = read_json(RESOURCES / "words-others.json")
    rules = saved["common"] | saved["languages"].get(_SAVED_AS.get(code, code), {})
    return _UnspacedRules(rules, CUTTERS[code]()) if code in CUTTERS else WordRules(rules)
