"""Collects a study's warnings, so that its record and its page show what the terminal did."""

import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from metaphor_allennlp.core.errors import LeftOutWarning, MetaphorWarning, UnreadWarning


@dataclass
class Notices:
    """`left_out` has a `file`, a `reason` and a `kind` for each text or part not counted."""

    warnings: list[str] = field(default_factory=list)
    left_out: list[dict[str, str]] = field(default_factory=list)

    @contextmanager
    def collecting(self, ignore: Callable[[Warning], bool] = lambda _: False) -> Iterator[None]:
        """Record the block's warnings, whatever the caller's filters, and then issue each once."""
        caught: list[warnings.WarningMessage] = []
        try:
            with warnings.catch_warnings(record=True) as caught:
                warnings.simplefilter("always", MetaphorWarning)
                yield
        finally:
            for each in {str(each.message): each for each in caught}.values():
                if isinstance(each.message, Warning) and not ignore(each.message):
                    self._record(each.message)
                    warnings.warn_explicit(each.message, each.category, each.filename, each.lineno)

    def _record(self, warning: Warning) -> None:
        if isinstance(warning, LeftOutWarning):
            kind = "unread" if isinstance(warning, UnreadWarning) else "not_prose"
            self.leave_out(kind, warning.reason, [warning.name])
        elif isinstance(warning, MetaphorWarning) and str(warning) not in self.warnings:
            self.warnings.append(str(warning))

    def leave_out(self, kind: str, reason: str, names: list[str]) -> None:
        self.left_out += [{"file": name, "reason": reason, "kind": kind} for name in names]
