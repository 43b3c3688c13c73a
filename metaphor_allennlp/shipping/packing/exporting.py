"""Adds to a packed model what the fast engine needs: int8 ranges, and outputs to check against."""

import dataclasses
import tempfile
from pathlib import Path

from metaphor_allennlp.core.errors import warn
from metaphor_allennlp.detection.engines import packed
from metaphor_allennlp.detection.engines.fast import checking
from metaphor_allennlp.detection.engines.fast.backend import FastPathError
from metaphor_allennlp.detection.engines.fast.compiling import Builder
from metaphor_allennlp.detection.engines.model_files import PACKED
from metaphor_allennlp.shipping.packing import archives


def exportable(model: packed.PackedModel) -> packed.PackedModel:
    """The model with its ranges and its check. It warns if the fast engine cannot run it."""
    try:
        ranges = Builder(model).ranges()
        model = dataclasses.replace(model, ranges=ranges, check=_check_on_torch(model))
        if fault := checking.checked_build(model).fault:
            warn(fault)
    except FastPathError as error:
        warn(f"{error}, so the model will run on torch, which is slower")
    return model


def _check_on_torch(model: packed.PackedModel) -> packed.Check:
    """Runs the model as it will be saved. torch shares no kernel with the engine that it checks."""
    with tempfile.TemporaryDirectory(prefix="metaphor-") as folder:
        packed.save(model, path := Path(folder, f"model{PACKED}"))
        tagger = archives.load(path, precision="float32").model.eval()
    outputs = tagger.outputs_for(checking.SENTENCES)
    return packed.Check(checking.SENTENCES, {k: each.numpy() for k, each in outputs.items()})
