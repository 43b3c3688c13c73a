"""Importing this registers the package's parts with AllenNLP, and gives three to build on."""

from allennlp.common.util import import_module_and_submodules

from metaphor_allennlp.data.dataset_readers.sequence import SequenceReader
from metaphor_allennlp.modules.contrasts import Contrast
from metaphor_allennlp.modules.token_embedders.word_embedder import WordEmbedder

__all__ = ["Contrast", "SequenceReader", "WordEmbedder"]

for _package in ("data", "modules", "models", "predictors", "training", "shipping"):
    import_module_and_submodules(f"metaphor_allennlp.{_package}")
