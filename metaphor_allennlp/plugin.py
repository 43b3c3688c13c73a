"""Importing this module registers the package's parts with AllenNLP."""

from allennlp.common.util import import_module_and_submodules

for _package in ("data", "modules", "models", "predictors", "training"):
    import_module_and_submodules(f"metaphor_allennlp.{_package}")
