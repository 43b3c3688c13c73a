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
    """Have archives written by `write`. AllenNLP's own have no stamp, and can be left half made."""
    return _replaced((train, "archive_model", write))


def evaluation_wrapped_in(wrapper: Callable[..., Any]) -> AbstractContextManager[None]:
    """Pass AllenNLP's `evaluate` to `wrapper`, which can keep the test data's predictions."""
    return _replaced((training_util, "evaluate", partial(wrapper, training_util.evaluate)))


def workers_without_test_data() -> AbstractContextManager[None]:
    """Keep the test data from the workers, whose first would report its share as the whole."""
    return _replaced((train, "_train_worker", _worker))


def _worker(rank: int, params: Params, *arguments: Any) -> None:
    params["test_data_path"] = None
    train._train_worker(rank, params, *arguments)  # In a new process, where it is AllenNLP's own.


def batches_ordered_by(generator: random.Random) -> AbstractContextManager[None]:
    """The samplers draw from the global generator, and so do a Dask worker's other threads."""
    modules = (bucket_batch_sampler, max_tokens_batch_sampler, multiprocess_data_loader)
    return _replaced(*((module, "random", generator) for module in modules))


def validating_alone(trainer: Any) -> AbstractContextManager[None]:
    """Let a worker finish validating, where AllenNLP stops all when one runs out of batches."""
    return _replaced(
        (trainer, "_distributed", False),
        (trainer, "_ddp_wrapped_model", None),
        (util, "is_distributed", lambda: False),
    )


def class_names_checked_by(check: Callable[[type, str], None]) -> AbstractContextManager[None]:
    """Pass each class name to `check`, before AllenNLP imports the module that it names."""
    stock = Registrable.resolve_class_name.__func__

    def resolve(base: type, name: str) -> Any:
        check(base, name)
        return stock(base, name)

    return _replaced((Registrable, "resolve_class_name", classmethod(resolve)))
