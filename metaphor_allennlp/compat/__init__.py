"""The one place that knows that AllenNLP is older than its dependencies."""

import sys
from collections.abc import Sequence
from importlib.abc import MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import ModuleType

_VENDOR = Path(__file__).parent.parent / "_vendor"


class _MendingLoader(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        from metaphor_allennlp.compat import mends

        mends.before_import()
        super().exec_module(module)
        mends.after_import()


class _UpstreamFinder(MetaPathFinder):
    """Serves `allennlp` and `allennlp_models` from the wheels that the build unpacked."""

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name not in ("allennlp", "allennlp_models"):
            return None
        spec = PathFinder.find_spec(name, [str(_VENDOR)])
        if spec is None or spec.origin is None:
            raise ModuleNotFoundError(
                f"{name} is unpacked when metaphor-allennlp is built; run `pip install -e .`",
                name=name,
            )
        if name == "allennlp":
            spec.loader = _MendingLoader(name, spec.origin)
        return spec


def install() -> None:
    """Make `import allennlp` work. Nothing heavy is imported until someone asks for it."""
    sys.meta_path.insert(0, _UpstreamFinder())
