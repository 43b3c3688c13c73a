"""Find metaphorically used words in a text, with AllenNLP.

Importing this package makes `allennlp` importable, and costs nothing until that happens.
`metaphor_allennlp.plugin` registers the readers, embedders and models.
"""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from metaphor_allennlp import compat as _compat
from metaphor_allennlp.common.errors import MetaphorError, MetaphorWarning
from metaphor_allennlp.marks.document import MarkedDocument
from metaphor_allennlp.marks.views import MarkedSentence, MarkedWord
from metaphor_allennlp.text.documents import Document, read_documents

if TYPE_CHECKING:
    from metaphor_allennlp.detection.detector import Detector

__version__ = "0.3.0"
__all__ = [
    "Document",
    "MarkedDocument",
    "MarkedSentence",
    "MarkedWord",
    "MetaphorError",
    "MetaphorWarning",
    "__version__",
    "load",
    "read_documents",
]

_compat.install()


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
) -> "Detector":
    """A detector to call on a text, or to give many. The options are `detect`'s."""
    from metaphor_allennlp import loading

    source = loading.Source(model, None if encoder is None else str(encoder), device, precision)
    return loading.detector(
        source,
        threshold=threshold,
        pos=pos,
        spacy_model=spacy_model,
        min_novelty=min_novelty,
        pretokenized=pretokenized,
        language=language,
        scheme=scheme,
    )
