"""The charts, as Vega-Lite descriptions. The page draws the same ones, from `resources/charts/`."""

import json
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

import vl_convert

from metaphor_allennlp.core.cache import private_folder
from metaphor_allennlp.core.errors import MetaphorError
from metaphor_allennlp.core.storage import RESOURCES, written_whole

_DOTS_PER_INCH = 300


@cache
def descriptions() -> dict[str, Any]:
    """Give each kind of chart, with a string such as "$rows" wherever a value is to go."""
    files = sorted((RESOURCES / "charts").glob("*.json"))
    found = {path.stem: json.loads(path.read_text("utf-8")) for path in files}
    common = found.pop("common")
    return {kind: common | own for kind, own in found.items()}


@cache
def page_script() -> str:
    """Give Vega and Vega-Lite as one script. Bundling takes seconds, so the cache keeps it."""
    path = private_folder("charts") / f"vega-{version('vl-convert-python')}.js"
    with suppress(OSError):
        return path.read_text("utf-8")
    script = vl_convert.javascript_bundle()  # type: ignore[call-arg]  # Its stub has no default.
    with suppress(OSError, MetaphorError), written_whole(path) as partial:
        partial.write_text(script, "utf-8")
    return script


class Chart:
    """A figure. `spec` is its Vega-Lite description, which Altair can take further."""

    def __init__(self, kind: str, **values: Any) -> None:
        def filled(part: Any) -> Any:
            if isinstance(part, dict):
                return {key: filled(each) for key, each in part.items()}
            if isinstance(part, list):
                return list(map(filled, part))
            return values[part[1:]] if isinstance(part, str) and part.startswith("$") else part

        self.spec: dict[str, Any] = filled(descriptions()[kind])
        self._svg = ""

    def _repr_svg_(self) -> str:
        self._svg = self._svg or vl_convert.vegalite_to_svg(self.spec, allowed_base_urls=[])
        return self._svg

    def save(self, path: str | Path) -> None:
        """Write it as SVG, PDF or PNG, by the file's ending."""
        formats: dict[str, Callable[[str], bytes]] = {
            ".svg": str.encode,
            ".pdf": vl_convert.svg_to_pdf,
            ".png": lambda svg: vl_convert.svg_to_png(svg, ppi=_DOTS_PER_INCH),
        }
        if (convert := formats.get((path := Path(path).expanduser()).suffix.lower())) is None:
            raise MetaphorError(f"{path}: a figure's name must end in .svg, .pdf or .png")
        with written_whole(path) as partial:
            partial.write_bytes(convert(self._repr_svg_()))
