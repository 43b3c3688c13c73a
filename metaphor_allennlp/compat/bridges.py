"""Changes to AllenNLP's own functions, for what has changed around it since its last release."""

import warnings
from functools import partial
from types import UnionType
from typing import Any, Union

from metaphor_allennlp.core.corpora.downloads import is_offline
from metaphor_allennlp.core.errors import MetaphorError


def _encode_plus(tokenizer: Any, *args: Any, **kwargs: Any) -> Any:
    return tokenizer(*args, **kwargs)


def _with_special_tokens(tokenizer: Any, ids: list[int]) -> list[int]:
    opening, closing = tokenizer("")["input_ids"]
    return [opening, *ids, closing]


def before_import() -> None:
    warnings.filterwarnings(
        "ignore", r"`torch\.cuda\.amp\.\w+\(args\.\.\.\)` is deprecated", module=r"allennlp\."
    )
    warnings.filterwarnings("ignore", r"codecs\.open\(\) is deprecated", module=r"allennlp\.")
    # AllenNLP imports Google's storage client, which we never call.
    warnings.filterwarnings("ignore", "You are using a Python version", module=r"google\.")
    warnings.filterwarnings("ignore", "invalid escape sequence", module=r".*[/\\]_vendor[/\\]")


def after_import() -> None:
    from allennlp.common import cached_transformers, from_params, params, plugins, util

    from metaphor_allennlp.compat import jsonnet

    params.evaluate_file = jsonnet.evaluate_file

    # Importing all of allennlp_models needs pkg_resources and downloads NLTK data.
    plugins.DEFAULT_PLUGINS = ("metaphor_allennlp.plugin",)

    # A stock predictor's tokenizer has pip install a spaCy pipeline that is missing.
    stock_download = util.spacy_download

    def spacy_download(name: str) -> None:
        if is_offline():
            raise MetaphorError(
                f"the spaCy pipeline {name} is not installed, and METAPHOR_OFFLINE forbids "
                f"downloading it; get it with `python -m spacy download {name}`"
            )
        stock_download(name)

    util.spacy_download = spacy_download

    stock_get_tokenizer = cached_transformers.get_tokenizer

    def get_tokenizer(model_name: str, **kwargs: Any) -> Any:
        kwargs.pop("add_special_tokens", None)
        tokenizer = stock_get_tokenizer(model_name, **kwargs)
        # transformers has dropped two methods. Only AllenNLP's own tokenizers get them back.
        tokenizer.encode_plus = partial(_encode_plus, tokenizer)
        tokenizer.build_inputs_with_special_tokens = partial(_with_special_tokens, tokenizer)
        return tokenizer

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
