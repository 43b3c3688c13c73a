"""Reads the changes to a config that are given on the command line."""

import json
import re
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from metaphor_allennlp.core.errors import MetaphorError

_PATH_KEY = r"(?:_path|_file|data|model_name|regressors)"
_QUOTED_PATH = re.compile(rf"""({_PATH_KEY}["']?\s*:\s*)(["'])((?:\\.|(?!\2)[^\\])*)\2""")
_MEANT_ESCAPE = re.compile(r"""\\(?:[\\"'/]|u[0-9a-fA-F]{4})""")


def with_paths_escaped(jsonnet: str) -> str:
    return _QUOTED_PATH.sub(_as_typed, jsonnet)


def _as_typed(match: re.Match[str]) -> str:
    r"""Escape a Windows path, in which Jsonnet would read `\new` as a line break and "ew"."""
    key, _, path = match.groups()
    has_lone_backslash = "\\" in _MEANT_ESCAPE.sub("", path)
    return key + json.dumps(path, ensure_ascii=False) if has_lone_backslash else match[0]


def assignment(text: str, evaluate: Callable[[str, str], Any]) -> tuple[str, Any]:
    """Read KEY=VALUE. The value is JSON, a Jsonnet list or object, or else text."""
    key, equals, value = (part.strip() for part in text.partition("="))
    if not key or not equals:
        raise MetaphorError(f"--set {text}: expected KEY=VALUE, such as data=mohx/fold1")
    is_path = re.search(f"{_PATH_KEY}$", key) is not None
    with suppress(ValueError):
        parsed = json.loads(value)
        if not (is_path and isinstance(parsed, int | float)):
            return key, parsed
    if value.startswith(("[", "{")) and not is_path:
        return key, evaluate(f"--set {key}", f"{{value: {value}}}")["value"]
    return key, value
