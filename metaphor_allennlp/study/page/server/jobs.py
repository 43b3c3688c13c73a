"""Runs one piece of work at a time in the background, so that it can be watched and stopped."""

import threading
from collections.abc import Callable
from typing import Any

from metaphor_allennlp.core.errors import MetaphorError, describe

Progress = Callable[[int, int], None]


class _Stopped(BaseException):
    """Like an interrupt, it must pass the handlers that let a study go on after one bad text."""


class Jobs:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._stop = threading.Event()
        self._thread: threading.Thread | None = None
        self.status: dict[str, Any] = {"state": "idle"}

    def refuse_if_busy(self) -> None:
        if self.status["state"] == "running":
            raise MetaphorError("the study is running; wait for it to end, or stop it")

    def start(self, stage: str, work: Callable[[Progress], None]) -> None:
        with self._lock:
            self.refuse_if_busy()
            self._stop.clear()
            self.status = {"state": "running", "stage": stage}
            self._thread = threading.Thread(target=self._run, args=(work,), daemon=True)
            self._thread.start()

    def stop(self) -> None:
        self._stop.set()

    def wait(self, seconds: float) -> None:
        if self._thread:
            self._thread.join(seconds)

    def _run(self, work: Callable[[Progress], None]) -> None:
        try:
            work(self._report)
            self.status = {"state": "done"}
        except _Stopped:
            self.status = {"state": "stopped"}
        except Exception as error:
            self.status = {"state": "failed", "error": describe(error)}

    def _report(self, done: int, total: int) -> None:
        if self._stop.is_set():
            raise _Stopped
        marking = {"stage": "Marking the texts", "done": done, "total": total}
        stage = marking if done < total else {"stage": "Computing the findings"}
        self.status = {"state": "running", **stage}
