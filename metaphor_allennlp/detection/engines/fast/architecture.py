"""Reads from a model's config what the fast engine has to build."""

from collections.abc import Container, Iterable
from dataclasses import dataclass
from typing import Any

from metaphor_allennlp.detection.engines.capabilities import Capabilities, capabilities_of
from metaphor_allennlp.detection.engines.fast.backend import FastPathError
from metaphor_allennlp.detection.engines.head_decoding import DECODERS

# What each contrast's linear layer reads, in order. A `_values` is the sensorimotor projection.
CONTRASTS = {
    "spv": ("sentence", "contextual"),
    "mip": ("basic", "contextual"),
    "mip_sm": ("basic_values", "basic", "contextual_values", "contextual"),
}
ACTIVATIONS = ("linear", "gelu", "relu", "tanh")

_MODEL = "contrast_tagger"
_TRAINING = ("pretrained_file", "shape_from_file", "teacher", "initializer", "regularizer")
_VALUES = ("word_values", "description")
_USE = ("threshold", "scheme", "languages")
_LOSS = ("metaphor_weight", "unannotated_weight")


@dataclass(frozen=True)
class Architecture:
    encoder: str
    depth: int | None
    basic_layer: int
    contrasts: list[str]
    activation: str
    capabilities: Capabilities
    heads: dict[str, dict[str, Any]]  # The settings of those that give a column.
    description: dict[str, Any] | None
    undo_mojibake: bool


def architecture_of(config: dict[str, Any]) -> Architecture:
    """Read a config, or raise `FastPathError` with the setting that only torch can run."""
    try:
        return _read(config)
    except (LookupError, TypeError, AttributeError) as error:
        raise FastPathError(f"the fast engine cannot read the model's config ({error})") from error


def is_contrast_tagger(config: dict[str, Any]) -> bool:
    """Whether the model is of the one type that the fast engine is for."""
    return isinstance(model := config.get("model"), dict) and model.get("type") == _MODEL


def _read(config: dict[str, Any]) -> Architecture:
    parts = ("encoder", "basic_meaning", "head", *_VALUES, *_USE, *_TRAINING, *_LOSS)
    model = _part(config, "model", _MODEL, *parts)
    own_reader = "validation_dataset_reader"
    reader = _part(
        config,
        own_reader if config.get(own_reader) else "dataset_reader",
        "metaphor_sequence",
        *("token_indexers", "leave_out", "language"),
    )
    indexer = _part(reader["token_indexers"], "pieces", "word_pieces", "model_name", "mend")
    tuning = ("precision", "adapter_rank", "train_embeddings", "dropout", "depth")
    encoder = _part(model, "encoder", None, "model_name", *tuning)
    basic = _part(model, "basic_meaning", "word_alone", "model_name", "precision", "layer")
    head = _part(model, "head", None, "contrasts", "hidden_dim", "activation", "dropout", "two_way")
    contrasts = [each if isinstance(each, str) else each["type"] for each in head["contrasts"]]
    activation = head.get("activation") or "linear"
    heads = {k: h for k, h in model.get("word_values", {}).items() if not h.get("training_only")}
    description = model.get("description")
    _refuse_unknown("contrast", contrasts, CONTRASTS)
    _refuse_unknown("activation", [activation], ACTIVATIONS)
    _refuse_unknown("type of head", [head["type"] for head in heads.values()], DECODERS)
    if not encoder["model_name"] == basic["model_name"] == indexer["model_name"]:
        raise FastPathError("the fast engine needs the same model_name in every part of a model")
    if set(contrasts) <= {"spv"}:
        raise FastPathError("the fast engine needs the contrast mip or mip_sm")
    return Architecture(
        encoder["model_name"],
        encoder.get("depth"),
        basic.get("layer", -1),
        contrasts,
        activation,
        capabilities_of(config),
        heads,
        description and {"layer": description["layer"], "share": description.get("own_share", 0.5)},
        indexer.get("mend", False),
    )


def _part(parent: dict[str, Any], name: str, kind: str | None, *known: str) -> dict[str, Any]:
    """The settings under `name`, which must have the type `kind` and only `known` keys."""
    given = {key: value for key, value in parent[name].items() if value is not None}
    _refuse_unknown(f"{name}.type", [given.pop("type", None)], [kind])
    _refuse_unknown("setting", [f"{name}.{key}" for key in given], [f"{name}.{k}" for k in known])
    return given


def _refuse_unknown(what: str, given: Iterable[Any], known: Container[Any]) -> None:
    if unknown := [str(each) for each in given if each not in known]:
        raise FastPathError(f"the fast engine does not know the {what} {', '.join(unknown)}")
