"""Bridges what has changed in Python, torch, transformers and the hub since AllenNLP 2.10.1."""

import warnings
from types import UnionType
from typing import Any, Union

import huggingface_hub
import torch
import transformers


class _Withdrawn:
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        raise NotImplementedError("huggingface_hub no longer has the Git client; use `hf upload`")

    get_token = staticmethod(huggingface_hub.get_token)


class _AdamW(torch.optim.AdamW):
    def __init__(self, *args: Any, correct_bias: bool = True, **kwargs: Any) -> None:
        if not correct_bias:
            raise ValueError("torch's AdamW always corrects the bias; remove correct_bias")
        super().__init__(*args, **kwargs)


class _ReduceLROnPlateau(torch.optim.lr_scheduler.ReduceLROnPlateau):
    def __init__(self, *args: Any, verbose: bool = False, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)


def _encode_plus(tokenizer: Any, *args: Any, **kwargs: Any) -> Any:
    return tokenizer(*args, **kwargs)


def _with_special_tokens(tokenizer: Any, ids: list[int]) -> list[int]:
    opening, closing = tokenizer("")["input_ids"]
    return [opening, *ids, closing]


def before_import() -> None:
    for name in ("HfFolder", "Repository"):
        setattr(huggingface_hub, name, _Withdrawn)
    # transformers replaces its own entry in sys.modules, so the name goes on the module's class.
    lazy_module: Any = type(transformers)
    lazy_module.AdamW = _AdamW
    schedulers: Any = torch.optim.lr_scheduler
    schedulers.ReduceLROnPlateau = _ReduceLROnPlateau
    tokenizers = transformers.PreTrainedTokenizerBase
    tokenizers.encode_plus = _encode_plus
    tokenizers.build_inputs_with_special_tokens = _with_special_tokens
    warnings.filterwarnings("ignore", r"`torch\.cuda\.amp\.\w+\(args\.\.\.\)` is deprecated")
    warnings.filterwarnings("ignore", "invalid escape sequence", module=r".*[/\\]_vendor[/\\]")


def after_import() -> None:
    from allennlp.common import cached_transformers, from_params, params, plugins

    # Importing all of allennlp_models needs pkg_resources and downloads NLTK data.
    plugins.DEFAULT_PLUGINS = ("metaphor_allennlp.plugin",)

    stock_get_tokenizer = cached_transformers.get_tokenizer

    def get_tokenizer(model_name: str, **kwargs: Any) -> Any:
        kwargs.pop("add_special_tokens", None)
        return stock_get_tokenizer(model_name, **kwargs)

    cached_transformers.get_tokenizer = get_tokenizer

    # Configs are checked against constructors' annotations, and `X | None` is newer than that code.
    stock_remove_optional = from_params.remove_optional

    def remove_optional(annotation: Any) -> Any:
        if isinstance(annotation, UnionType):
            annotation = Union[annotation.__args__]  # noqa: UP007
        return stock_remove_optional(annotation)

    from_params.remove_optional = remove_optional

    # Loading drops the names of files that only training needs, but not from the parts in a list.
    stock_remove_keys = params.remove_keys_from_params

    def remove_keys_from_params(config: Any, *args: Any, **kwargs: Any) -> None:
        stock_remove_keys(config, *args, **kwargs)
        for value in config.values() if isinstance(config, params.Params) else ():
            for part in value if isinstance(value, list) else ():
                remove_keys_from_params(part, *args, **kwargs)

    params.remove_keys_from_params = remove_keys_from_params
