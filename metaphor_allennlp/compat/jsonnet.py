"""Evaluates Jsonnet, with Python reading the files.

Jsonnet's own code opens files by narrow names, so on Windows it finds none under a path that is
not ASCII.
"""

from collections.abc import Mapping, Sequence
from pathlib import Path

import _jsonnet


def evaluate(
    source: str, code: str, ext_vars: Mapping[str, str], folders: Sequence[Path] = ()
) -> str:
    """Return the JSON for `code`. An import is looked for beside its file, then in `folders`."""

    def read_import(folder: str, name: str) -> tuple[str, bytes]:
        for path in (each / name for each in (Path(folder), *folders)):
            if path.is_file():
                return str(path), path.read_bytes().removeprefix(b"\xef\xbb\xbf")
        raise RuntimeError("no such file")

    return _jsonnet.evaluate_snippet(source, code, ext_vars=ext_vars, import_callback=read_import)


def evaluate_file(filename: str, ext_vars: Mapping[str, str]) -> str:
    return evaluate(filename, Path(filename).read_text(encoding="utf-8-sig"), ext_vars)
