"""Changes to AllenNLP that last for one `with` block. It has no hook for any of them."""

import random
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from functools import partial
from typing import Any

from allennlp.commands import train
from allennlp.common import Params, Registrable
from allennlp.data.data_loaders import multiprocess_data_loader
from allennlp.data.samplers import bucket_batch_sampler, max_tokens_batch_sampler
from allennlp.nn import util
from allennlp.training import util as training_util


@contextmanager
def _replaced(*changes: tuple[Any, str, Any]) -> Iterator[None]:
    with ExitStack() as stack:
        for owner, name, value in changes:
            stack.callback(setattr, owner, name, vars(owner)[name])
            setattr(owner, name, value)
        yield


def archives_written_by(write: Callable[..., None]) -> AbstractContextManager[None]:
    """AllenNLP's own archive has no format stamp, and a kill can leave half of one."""
    return _replaced((train, "archive_model", write))


def evaluation_wrapped_in(wrapper: Callable[..., Any]) -> AbstractContextManager[None]:
    """AllenNLP keeps no predictions for the test data. `wrapper` gets its `evaluate` first."""
    return _replaced((training_util, "evaluate", partial(wrapper, training_util.evaluate)))


def workers_without_test_data() -> AbstractContextManager[None]:
    """AllenNLP would report the first worker's share of the test data as the whole."""
    return _replaced((train, "_train_worker", _worker))


def _worker(rank: int, params: Params, *arguments: Any) -> None:
    params["test_data_path"] = None
    train._train_worker(rank, params, *arguments)  # In a new process, where it is AllenNLP's own.


def batches_ordered_by(generator: random.Random) -> AbstractContextManager[None]:
    """The samplers draw from the global generator, and so do a Dask worker's other threads."""
    modules = (bucket_batch_sampler, max_tokens_batch_sampler, multiprocess_data_loader)
    return _replaced(*((module, "random", generator) for module in modules))


def validating_alone(trainer: Any) -> AbstractContextManager[None]:
    """AllenNLP stops every worker's validation when the first has run out of batches."""
    return _replaced(
        (trainer, "_distributed", False),
        (trainer, "_ddp_wrapped_model", None),
        (util, "is_distributed", lambda: False),
    )


def class_names_checked_by(check: Callable[[type, str], None]) -> AbstractContextManager[None]:
    """AllenNLP imports any module that a config names, which would run a stranger's code."""
    stock = Registrable.resolve_class_name.__func__

    def resolve(base: type, name: str) -> Any:
        check(base, name)
        return stock(base, name)

    return _replaced((Registrable, "resolve_class_name", classmethod(resolve)))
