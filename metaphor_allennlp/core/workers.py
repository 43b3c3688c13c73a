"""Runs jobs in this process, or on the workers of a Dask scheduler."""

import contextlib
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from metaphor_allennlp.core.errors import MetaphorError

Item = TypeVar("Item")
Result = TypeVar("Result")

_PATIENCE = 20  # Seconds to wait for the scheduler, and for a worker whenever it has none.
_ONE_AT_A_TIME = threading.Lock()  # A process has one working folder, and one random state.


@dataclass(frozen=True)
class Workers:
    """Runs jobs here, or on a Dask cluster. `prepare` is called on a worker before each job."""

    scheduler: str | None = None
    prepare: Callable[[], None] | None = None

    def map(
        self,
        function: Callable[[Item], Result],
        items: Iterable[Item],
        ahead: int = 1000,
        overlap: bool = False,
    ) -> Iterator[Result]:
        """The results, in order. At most `ahead` jobs are under way or waiting to be collected.

        With `overlap`, a job in this process runs on a thread while the next item is made.
        """
        jobs = (partial(function, item) for item in items)
        if self.scheduler is None:
            yield from _overlapped(jobs) if overlap else (job() for job in jobs)
            return
        with _client(self.scheduler) as client:
            waiting: deque[Any] = deque()
            for job in jobs:
                task = partial(_on_worker, job, self.prepare, Path.cwd())
                waiting.append(client.submit(task, pure=False))
                if len(waiting) >= ahead:
                    yield _result(waiting.popleft(), self.scheduler)
            while waiting:
                yield _result(waiting.popleft(), self.scheduler)


def _result(future: Any, scheduler: str) -> Any:
    """Waits for a Dask job. Dask itself would wait for ever once the last worker has died."""
    import distributed

    try:
        while True:
            try:
                return future.result(timeout=_PATIENCE / 10)
            except TimeoutError:
                if future.done():  # It ended just now, or the error is the job's own.
                    return future.result()
            _wait_for_a_worker(future.client, f"{scheduler}: the last worker has stopped")
    except distributed.KilledWorker as error:
        raise MetaphorError(
            f"{scheduler}: each worker that took one of the jobs died; is there enough memory?"
        ) from error
    except (CancelledError, distributed.comm.CommClosedError) as error:
        raise MetaphorError(f"{scheduler}: the scheduler has stopped") from error


def _wait_for_a_worker(client: Any, message: str) -> None:
    try:
        client.wait_for_workers(1, timeout=_PATIENCE)
    except TimeoutError as error:
        raise MetaphorError(message) from error


def _overlapped(jobs: Iterable[Callable[[], Result]]) -> Iterator[Result]:
    thread = ThreadPoolExecutor(1)
    waiting: deque[Future[Result]] = deque()
    try:
        for job in jobs:
            waiting.append(thread.submit(job))
            if len(waiting) > 1:
                yield waiting.popleft().result()
        yield from (future.result() for future in waiting)
    finally:
        thread.shutdown(cancel_futures=True)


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
        _wait_for_a_worker(client, f"{scheduler}: the scheduler has no workers")
        yield client
