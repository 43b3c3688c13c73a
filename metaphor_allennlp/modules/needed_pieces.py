"""Spares an encoder the work on word pieces whose vectors nothing reads."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import Any

import torch

_LIKE_BERT = ("bert", "roberta", "xlm-roberta")


@contextmanager
def computing_only(transformer: Any, real: torch.Tensor, read: torch.Tensor) -> Iterator[None]:
    """Make the encoder compute its output only at the pieces that are `read`.

    The feed-forward sublayers, which are two thirds of the work, skip all but the `real` pieces,
    and the last skips all but the `read` ones. Both masks are (batch, pieces). An encoder that is
    not built like BERT computes everything.
    """
    layers = transformer.encoder.layer if transformer.config.model_type in _LIKE_BERT else []
    real_rows, read_rows = (mask.flatten().nonzero().squeeze(1) for mask in (real, read))
    with ExitStack() as hooks:
        for layer in layers:
            rows = read_rows if layer is layers[-1] else real_rows
            for part in (layer.intermediate, layer.output):
                hooks.enter_context(part.register_forward_pre_hook(partial(_gathered, rows)))
            scattered = partial(_scattered, rows, real.shape)
            hooks.enter_context(layer.output.register_forward_hook(scattered))
        yield


def _gathered(rows: torch.Tensor, _: Any, inputs: tuple[torch.Tensor, ...]) -> tuple[Any, ...]:
    return tuple(x.flatten(0, 1).index_select(0, rows) if x.dim() == 3 else x for x in inputs)


def _scattered(
    rows: torch.Tensor, shape: torch.Size, _: Any, __: Any, output: torch.Tensor
) -> torch.Tensor:
    whole = output.new_zeros(shape.numel(), output.size(1))
    return whole.index_copy_(0, rows, output).unflatten(0, shape)
