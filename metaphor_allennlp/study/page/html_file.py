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

from metaphor_allennlp.study import charts

_STATIC = Path(__file__).parent / "static"
_RELATIVE_IMPORT = re.compile(r'(?<= from ")\.[\w./-]+\.js(?=";$)', re.MULTILINE)


def html_file(entry: str, data: dict[str, Any]) -> str:
    """`entry` names a body and a script in `static/`. Only a served page may make requests."""
    has_charts = entry == "report"
    content = _inert_json(data | {"charts": charts.descriptions()} if has_charts else data)
    styles = sorted((_STATIC / "style").glob("*.css"))
    return Template(_read("frame.html")).substitute(
        style="".join(path.read_text("utf-8") for path in styles),
        body=_read(f"{entry}.html"),
        entry=entry,
        vega=charts.page_script() if has_charts else "",
        modules=json.dumps({"imports": _modules(f"{entry}.js")}),
        connect="'self'" if "server" in data else "'none'",
        # Only scripts with this nonce may run. A text cannot hold its own hash to forge it.
        nonce=hashlib.sha256(content.encode()).hexdigest(),
        data=content,
    )


def _read(name: str) -> str:
    return (_STATIC / name).read_text("utf-8")


def _modules(entry: str) -> dict[str, str]:
    """The import map of a module, and of all that it imports."""
    found: dict[str, str] = {}
    waiting = [entry]
    while waiting:
        if f"page/{(name := waiting.pop())}" not in found:
            found[f"page/{name}"], imported = _data_url(name)
            waiting += imported
    return found


def _data_url(name: str) -> tuple[str, list[str]]:
    """Encode a module, and list its imports. A `data:` URL has no folder for a relative path."""
    imported = []

    def absolute(path: re.Match[str]) -> str:
        imported.append(posixpath.normpath(posixpath.join(posixpath.dirname(name), path[0])))
        return f"page/{imported[-1]}"

    source = f"{_RELATIVE_IMPORT.sub(absolute, _read(name))}//# sourceURL=page/{name}"
    return f"data:text/javascript;base64,{base64.b64encode(source.encode()).decode()}", imported


def _inert_json(data: Any) -> str:
    """Write JSON in which nothing can end the script element, or act on a terminal."""
    text = json.dumps(data, ensure_ascii=False, separators=(",", ":"))
    text = re.sub("[<\x7f-\x9f]", lambda found: f"\\u{ord(found[0]):04x}", text)
    return text.encode("utf-8", "backslashreplace").decode()
