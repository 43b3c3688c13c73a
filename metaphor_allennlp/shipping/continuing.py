"""Fits a config to the packed model from which it goes on training."""

import copy
from typing import Any

from metaphor_allennlp.detection.engines import packed

_SHAPE = {
    "encoder": ("adapter_rank", "train_embeddings", "depth"),
    "basic_meaning": ("type", "layer"),
    "head": ("contrasts", "hidden_dim", "activation", "two_way"),
}
_WHOLE = ("word_values", "description", "scheme", "languages")


def in_pretrained_shape(config: dict[str, Any]) -> dict[str, Any]:
    """Give a model with `shape_from_file` the parts and sizes of its `pretrained_file`."""
    model = copy.deepcopy(config.get("model"))
    if not (
        isinstance(model, dict) and model.get("shape_from_file") and model.get("pretrained_file")
    ):
        return config
    stored = packed.load(model["pretrained_file"]).config["model"]
    for own, theirs, keys in (
        *((model[part], stored[part], keys) for part, keys in _SHAPE.items()),
        (model, stored, _WHOLE),
    ):
        for key in keys:
            own.pop(key, None)
        own |= {key: theirs[key] for key in keys if key in theirs}
    # What was fitted to a corpus is kept, and not fitted again.
    if model.get("description"):
        model["description"]["pretrained_file"] = None
    for head in (model.get("word_values") or {}).values():
        head.pop("fit", None)
    return config | {"model": model}
