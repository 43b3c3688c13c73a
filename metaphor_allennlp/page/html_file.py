"""Puts the page's template, style, scripts and data into one HTML file.

The scripts are ES modules. An import map holds each as a `data:` URL, so the browser links them
itself, with no build step and no request.
"""

import base64
import hashlib
import json
import posixpath
import re
from pathlib import Path
from string import Template
from typing import Any

_STATIC = Path(__file__).parent / "static"
_RELATIVE_IMPORT = re.compile(r'(?<= from ")\.[\w./-]+\.js(?=";$)', re.MULTILINE)


def html_file(data: dict[str, Any]) -> str:
    content = _inert_json(data)
    return Template((_STATIC / "report.html").read_text("utf-8")).substitute(
        style=(_STATIC / "report.css").read_text("utf-8"),
        modules=json.dumps({"imports": _modules()}),
        # Only scripts with this nonce may run. A text cannot hold its own hash to forge it.
        nonce=hashlib.sha256(content.encode()).hexdigest(),
        data=content,
    )


def _modules() -> dict[str, str]:
    paths = {f"page/{p.relative_to(_STATIC).as_posix()}": p for p in _STATIC.rglob("*.js")}
    return {name: _data_url(name, paths[name].read_text("utf-8")) for name in sorted(paths)}


def _data_url(name: str, source: str) -> str:
    """Encode a module. A `data:` URL has no folder, so its imports get their names in the map."""
    folder = posixpath.dirname(name)
    source = _RELATIVE_IMPORT.sub(lambda path: posixpath.normpath(f"{folder}/{path[0]}"), source)
    encoded = base64.b64encode(f"{source}//# sourceURL={name}".encode()).decode()
    return f"data:text/javascript;base64,{encoded}"


def _inert_json(data: Any) -> str:
    """Write JSON in which nothing can end the script element, or act on a terminal."""
    escapes = {code: f"\\u{code:04x}" for code in (ord("<"), *range(0x7F, 0xA0))}
    text = json.dumps(data, ensure_ascii=False, separators=(",", ":")).translate(escapes)
    return text.encode("utf-8", "backslashreplace").decode()
