"""What AllenNLP is given when it imports a library that has changed, or that we do without."""

import builtins
import importlib.util
import pkgutil
from typing import Any

import torch

from metaphor_allennlp.core.errors import MetaphorError

# AllenNLP imports these at once, for parts that no shipped config uses. By the name to install.
_DEFERRED = {
    "conllu": "conllu",
    "fairscale": "fairscale",
    "h5py": "h5py",
    "lmdb": "lmdb",
    "more_itertools": "more-itertools",
    "nltk": "nltk",
    "sklearn": "scikit-learn",
    "tensorboardX": "tensorboardX",
    "torchvision": "torchvision",
}


class _Deferred:
    """Stands for a module, or a name in one, and imports it when it is called."""

    def __init__(self, name: str) -> None:
        self._name = name

    def __getattr__(self, name: str) -> "_Deferred":
        if name.startswith("_"):
            raise AttributeError(name)
        return _Deferred(f"{self._name}.{name}")

    def __mro_entries__(self, bases: tuple[type, ...]) -> tuple[type, ...]:
        return ()

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        package = self._name.partition(".")[0]
        if importlib.util.find_spec(package) is None:
            raise MetaphorError(f"this part of AllenNLP needs `pip install {_DEFERRED[package]}`")
        return pkgutil.resolve_name(self._name)(*args, **kwargs)


class _Overlay:
    """A module, with some names added or replaced."""

    def __init__(self, module: Any, **names: Any) -> None:
        vars(self).update(names, _module=module)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._module, name)


class _Withdrawn:
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        raise NotImplementedError("huggingface_hub no longer has the Git client; use `hf upload`")

    get_token = staticmethod(lambda: None)


class _AdamW(torch.optim.AdamW):
    def __init__(self, *args: Any, correct_bias: bool = True, **kwargs: Any) -> None:
        if not correct_bias:
            raise ValueError("torch's AdamW always corrects the bias; remove correct_bias")
        super().__init__(*args, **kwargs)


def _reduce_on_plateau(*args: Any, verbose: bool = False, **kwargs: Any) -> Any:
    return torch.optim.lr_scheduler.ReduceLROnPlateau(*args, **kwargs)


_SCHEDULERS = _Overlay(torch.optim.lr_scheduler, ReduceLROnPlateau=_reduce_on_plateau)
# Names that the libraries have dropped or changed, by the module that imports them.
_OVERLAID: dict[tuple[str, str], dict[str, Any]] = {
    ("allennlp.common.push_to_hf", "huggingface_hub"): {
        "HfFolder": _Withdrawn,
        "Repository": _Withdrawn,
    },
    ("allennlp.training.optimizers", "transformers"): {"AdamW": _AdamW},
    ("allennlp.training.learning_rate_schedulers.pytorch_lr_schedulers", "torch"): {
        "optim": _Overlay(torch.optim, lr_scheduler=_SCHEDULERS)
    },
}


def upstream_import(
    name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
) -> Any:
    package = name.partition(".")[0]
    # A class of AllenNLP's derives from one of fairscale's, so that cannot wait if it is there.
    if package in _DEFERRED and not (package == "fairscale" and importlib.util.find_spec(package)):
        return _Deferred(name if fromlist else package)
    if names := _OVERLAID.get(((globals or {}).get("__name__", ""), name)):
        return _Overlay(builtins.__import__(name), **names)
    return builtins.__import__(name, globals, locals, fromlist, level)
