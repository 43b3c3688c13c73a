"""Reads from a model's config what the runtime has to build, if it is a model that it can."""

from dataclasses import dataclass
from typing import Any

from metaphor_allennlp.engines.capabilities import Capabilities, capabilities_of
from metaphor_allennlp.engines.head_decoding import DECODERS

# What each contrast's linear layer reads, in order. A `_values` is the sensorimotor projection.
CONTRASTS = {
    "spv": ("sentence", "contextual"),
    "mip": ("basic", "contextual"),
    "mip_sm": ("basic_values", "basic", "contextual_values", "contextual"),
}
ACTIVATIONS = ("linear", "gelu", "relu", "tanh")

_TRAINING = ("pretrained_file", "shape_from_file", "teacher", "initializer", "regularizer")
_VALUES = ("word_values", "description")
_USE = ("threshold", "scheme", "languages")
_LOSS = ("metaphor_weight", "unannotated_weight")


@dataclass(frozen=True)
class Architecture:
    encoder: str
    basic_layer: int
    contrasts: list[str]
    activation: str
    capabilities: Capabilities
    heads: dict[str, dict[str, Any]]  # The settings of those that give a column.
    description: dict[str, Any] | None
    undo_mojibake: bool


def architecture_of(config: dict[str, Any]) -> Architecture | None:
    """None if the config has a part or a setting that only AllenNLP can run, or can refuse."""
    try:
        return _read(config)
    except (LookupError, TypeError, AttributeError):
        return None


def _read(config: dict[str, Any]) -> Architecture | None:
    parts = ("encoder", "basic_meaning", "head", *_VALUES, *_USE, *_TRAINING, *_LOSS)
    model = _part(config["model"], "contrast_tagger", *parts)
    reader = config.get("validation_dataset_reader") or config["dataset_reader"]
    reader = _part(reader, "metaphor_sequence", "token_indexers", "leave_out", "language")
    indexer = _part(reader["token_indexers"]["pieces"], "word_pieces", "model_name", "mend")
    tuning = ("precision", "adapter_rank", "train_embeddings", "dropout")
    encoder = _part(model["encoder"], None, "model_name", *tuning)
    basic = _part(model["basic_meaning"], "word_alone", "model_name", "precision", "layer")
    head = _part(model["head"], None, "contrasts", "hidden_dim", "activation", "dropout", "two_way")
    contrasts = [each if isinstance(each, str) else each["type"] for each in head["contrasts"]]
    activation = head.get("activation") or "linear"
    heads = {k: h for k, h in model.get("word_values", {}).items() if not h.get("training_only")}
    description = model.get("description")
    if not (
        encoder["model_name"] == basic["model_name"] == indexer["model_name"]
        and set(contrasts) <= CONTRASTS.keys()
        and set(contrasts) - {"spv"}
        and activation in ACTIVATIONS
        and all(head["type"] in DECODERS for head in heads.values())
    ):
        return None
    return Architecture(
        encoder["model_name"],
        basic.get("layer", -1),
        contrasts,
        activation,
        capabilities_of(config),
        heads,
        description and {"layer": description["layer"], "share": description.get("own_share", 0.5)},
        indexer.get("mend", False),
    )


def _part(settings: dict[str, Any], kind: str | None, *known: str) -> dict[str, Any]:
    given = {key: value for key, value in settings.items() if value is not None}
    if given.pop("type", None) != kind or given.keys() - set(known):
        raise LookupError(kind)
    return given
