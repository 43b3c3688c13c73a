"""Find metaphorically used words in a text, with AllenNLP.

Importing this package makes `allennlp` importable, and costs nothing until that happens.
`metaphor_allennlp.plugin` registers the readers, embedders and models.
"""

from collections.abc import Iterable
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from metaphor_allennlp import compat as _compat
from metaphor_allennlp.core.errors import MetaphorError, MetaphorWarning
from metaphor_allennlp.core.marks.document import MarkedDocument
from metaphor_allennlp.core.marks.views import MarkedSentence, MarkedWord
from metaphor_allennlp.core.text.documents import Document, read_documents
from metaphor_allennlp.core.version import __version__

if TYPE_CHECKING:
    from metaphor_allennlp.core.evaluation.export import read_data
    from metaphor_allennlp.detection.detector import Detector
    from metaphor_allennlp.study.asking.running import ask
    from metaphor_allennlp.study.results import Study
    from metaphor_allennlp.study.running import run_study, update_study

__all__ = [
    "Document",
    "MarkedDocument",
    "MarkedSentence",
    "MarkedWord",
    "MetaphorError",
    "MetaphorWarning",
    "Study",
    "__version__",
    "ask",
    "load",
    "read_data",
    "read_documents",
    "run_study",
    "update_study",
]
# These are imported on first use, so that importing the package stays quick.
_MODULES = {
    "Study": "study.results",
    "ask": "study.asking.running",
    "read_data": "core.evaluation.export",
    "run_study": "study.running",
    "update_study": "study.running",
}

_compat.install()


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)


def load(
    model: str | Path = "base",
    *,
    threshold: float | None = None,
    pos: Iterable[str] | None = None,
    spacy_model: str | None = None,
    encoder: str | Path | None = None,
    pretokenized: bool = False,
    device: str = "cpu",
    precision: str = "auto",
    min_novelty: float | None = None,
    language: str | None = None,
    scheme: str | None = None,
    lexicon: str | Path | None = None,
    min_salience: float | None = None,
) -> "Detector":
    """Load a model as a detector, to call on a text. The options are those of `allennlp detect`."""
    from metaphor_allennlp.detection import loading

    source = loading.Source(model, None if encoder is None else str(encoder), device, precision)
    return loading.detector(
        source,
        threshold=threshold,
        pos=pos,
        spacy_model=spacy_model,
        min_novelty=min_novelty,
        min_salience=min_salience,
        pretokenized=pretokenized,
        language=language,
        scheme=scheme,
        lexicon=lexicon,
    )
