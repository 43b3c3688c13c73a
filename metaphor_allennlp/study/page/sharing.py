"""Takes out of a study's page what should not be sent to others with it."""

import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from metaphor_allennlp.core.text.sheet import column_name

_USERS_OWN = ("text", "sentence", "note", "forms", "arrays", "columns")  # These stay as they are.


def for_sending(data: dict[str, Any], columns: Iterable[str | None], files: list[str]) -> Any:
    """Keep only these `columns` of the metadata, and take folders off the names of `files`."""
    used = {column_name(name) for name in columns if name}
    for text in data["texts"]:
        text["metadata"] = {k: v for k, v in text["metadata"].items() if column_name(k) in used}
    names = [text["name"] for text in data["texts"]]
    names += [label["file"] for label in data["unplacedLabels"]]
    folders = {os.getcwd(), str(Path.home()), *_common_folders(names)}
    folders |= {os.path.dirname(name) for name in files if os.path.isabs(name)}
    ordered = sorted((each.rstrip("/\\") for each in folders), key=len, reverse=True)
    paths = re.compile("|".join(rf"{re.escape(each)}[/\\]" for each in ordered if each) or "$^")

    def cleaned(node: Any) -> Any:
        if isinstance(node, dict):
            return {k: v if k in _USERS_OWN else cleaned(v) for k, v in node.items()}
        if isinstance(node, list):
            return list(map(cleaned, node))
        return paths.sub("", node) if isinstance(node, str) else node

    return cleaned(data)


def _common_folders(names: list[str]) -> list[str]:
    """Find the folder that holds the absolute paths among the names, one for each drive."""
    by_drive: dict[str, list[str]] = {}
    for name in filter(os.path.isabs, names):
        by_drive.setdefault(os.path.splitdrive(name)[0], []).append(os.path.dirname(name))
    return list(map(os.path.commonpath, by_drive.values()))
