"""Runs jobs through Dask: in this process, or on the workers of a scheduler."""

import contextlib
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import dask

from metaphor_allennlp.errors import MetaphorError

Item = TypeVar("Item")
Result = TypeVar("Result")

_PATIENCE = 20  # Seconds to wait for the scheduler, and then for its first worker.
_ONE_AT_A_TIME = threading.Lock()  # A process has one working folder, and one random state.


@dataclass(frozen=True)
class Workers:
    """`prepare` is called on a worker before each job."""

    scheduler: str | None = None
    prepare: Callable[[], None] | None = None

    def map(
        self, function: Callable[[Item], Result], items: Iterable[Item], ahead: int = 1000
    ) -> Iterator[Result]:
        """The results, in order. At most `ahead` jobs are under way or waiting to be collected."""
        jobs = (partial(function, item) for item in items)
        if self.scheduler is None:
            for job in jobs:
                yield dask.delayed(job, traverse=False)().compute(scheduler="synchronous")
            return
        with _client(self.scheduler) as client:
            waiting: deque[Any] = deque()
            for job in jobs:
                task = partial(_on_worker, job, self.prepare, Path.cwd())
                waiting.append(client.submit(task, pure=False))
                if len(waiting) >= ahead:
                    yield waiting.popleft().result()
            while waiting:
                yield waiting.popleft().result()


def _on_worker(job: Callable[[], Result], prepare: Callable[[], None] | None, cwd: Path) -> Result:
    with _ONE_AT_A_TIME, contextlib.chdir(cwd):
        if prepare:
            prepare()
        return job()


@contextlib.contextmanager
def _client(scheduler: str) -> Iterator[Any]:
    import distributed  # It takes a second to import, and few runs need it.

    try:
        client = distributed.Client(scheduler, timeout=_PATIENCE, set_as_default=False)
    except (OSError, ValueError) as error:
        raise MetaphorError(f"{scheduler}: no Dask scheduler answers there ({error})") from error
    with client:
        try:
            client.wait_for_workers(1, timeout=_PATIENCE)
        except TimeoutError as error:
            raise MetaphorError(f"{scheduler}: the scheduler has no workers") from error
        yield client
