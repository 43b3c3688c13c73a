"""Find metaphorically used words in English text, with AllenNLP.

Importing this package makes `allennlp` importable, and costs nothing until that happens.
`metaphor_allennlp.plugin` registers the readers, embedders and models.
"""

from metaphor_allennlp import compat as _compat
from metaphor_allennlp.errors import MetaphorError

__version__ = "0.1.0"
__all__ = ["MetaphorError", "__version__"]

_compat.install()
