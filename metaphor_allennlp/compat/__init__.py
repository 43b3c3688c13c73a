"""The one place that changes how other libraries behave. Each change is given with its reason."""

import builtins
import sys
from collections.abc import Sequence
from importlib.abc import MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import ModuleType

from metaphor_allennlp.compat.hub_client import disable_telemetry

_VENDOR = Path(__file__).parent.parent / "_vendor"


class _UpstreamLoader(SourceFileLoader):
    """AllenNLP's modules get an `import` of their own, so no other code sees what it gives."""

    def exec_module(self, module: ModuleType) -> None:
        from metaphor_allennlp.compat import bridges, imports

        vars(module)["__builtins__"] = vars(builtins) | {"__import__": imports.upstream_import}
        if self.name == "allennlp":
            bridges.before_import()
        super().exec_module(module)
        if self.name == "allennlp":
            bridges.after_import()


class _UpstreamFinder(MetaPathFinder):
    """Serves `allennlp` and `allennlp_models` from the wheels that the build unpacked."""

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name.partition(".")[0] not in ("allennlp", "allennlp_models"):
            return None
        spec = PathFinder.find_spec(name, path or [str(_VENDOR)])
        if spec and spec.origin:
            spec.loader = _UpstreamLoader(name, spec.origin)
        elif path is None:
            raise ModuleNotFoundError(
                f"{name} is unpacked when metaphor-allennlp is built; run `pip install -e .`",
                name=name,
            )
        return spec


def install() -> None:
    """Make `import allennlp` work. Nothing heavy is imported until someone asks for it."""
    sys.meta_path.insert(0, _UpstreamFinder())
    disable_telemetry()
