"""Compiles and runs OpenVINO's graphs on this processor."""

import ctypes
import io
import os
import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import cache
from typing import Any

import numpy

from metaphor_allennlp.common.errors import MetaphorError
from metaphor_allennlp.compat.openvino import import_openvino

_FIRST_PROCESS = os.getpid()


class FastPathError(MetaphorError):
    """The fast path cannot be used, and torch can."""


@contextmanager
def _reporting_failure() -> Iterator[None]:
    try:
        yield
    except RuntimeError as error:  # All of OpenVINO's errors are of this class.
        cause = str(error).strip().rpartition("\n")[2]
        raise FastPathError(f"OpenVINO failed ({cause})") from error


def openvino() -> Any:
    try:
        return import_openvino()
    except (ImportError, OSError) as error:
        raise FastPathError(f"OpenVINO cannot be imported ({error})") from error


@cache
def _core() -> Any:
    return openvino().Core()


def _is_fork() -> bool:
    """A forked process has none of the threads that OpenVINO made, and would wait for them."""
    return os.getpid() != _FIRST_PROCESS


def thread_count() -> int:
    """$OMP_NUM_THREADS, as for torch, or else the cores that this process may use."""
    if _is_fork():
        return 1
    with suppress(KeyError, ValueError):
        return max(1, int(os.environ["OMP_NUM_THREADS"]))
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def _settings(exact: bool = False) -> dict[str, Any]:
    """Each stream takes a pass of its own. With none, a pass runs on the thread that asks."""
    halved = not exact and "BF16" in _core().get_property("CPU", "OPTIMIZATION_CAPABILITIES")
    return {
        "INFERENCE_NUM_THREADS": thread_count(),
        "NUM_STREAMS": 0 if _is_fork() else thread_count(),
        "ENABLE_CPU_PINNING": False,
        "CPU_RUNTIME_CACHE_CAPACITY": 16,  # Nearly every pass has a new shape, and new code.
        "INFERENCE_PRECISION_HINT": "bf16" if halved else "f32",
    }


def in_parallel(function: Callable[[Any], Any], passes: Iterable[Any]) -> list[Any]:
    return list(_threads(thread_count(), os.getpid()).map(function, passes))


@cache
def _threads(count: int, process: int) -> ThreadPoolExecutor:
    """They are kept, since each new thread takes memory of its own. A forked process has none."""
    return ThreadPoolExecutor(count)


def identity() -> list[Any]:
    """A compiled graph is good for one version of OpenVINO, on one kind of processor."""
    with _reporting_failure():
        about = ("FULL_DEVICE_NAME", "OPTIMIZATION_CAPABILITIES")
        return [openvino().__version__, *(_core().get_property("CPU", name) for name in about)]


def release_memory() -> None:
    """glibc keeps what temporary arrays took, and that would add up to a gigabyte."""
    with suppress(AttributeError):  # Other C libraries lack the function.
        if sys.platform == "linux":
            ctypes.CDLL(None).malloc_trim(0)


def compiled(inputs: Sequence[Any], outputs: Sequence[Any], exact: bool = False) -> numpy.ndarray:
    """Unless it is `exact`, what is not int8 runs in bfloat16 where the processor has that."""
    exported = io.BytesIO()
    with _reporting_failure():
        graph = openvino().Model(list(outputs), list(inputs))
        settings = _settings(exact) | {"NUM_STREAMS": 0 if _is_fork() else 1}
        _core().compile_model(graph, "CPU", settings).export_model(exported)
    return numpy.frombuffer(exported.getbuffer(), numpy.uint8)


class Graph:
    """Runs what `compiled` gave."""

    def __init__(self, content: numpy.ndarray, exact: bool = False) -> None:
        self._content = openvino().Tensor(content, shared_memory=True)
        self._exact = exact
        self._by_process: dict[int, Any] = {}  # Freeing its parent's would hang a forked process.
        self._lock = threading.Lock()

    def _compiled(self) -> Any:
        """It is made on first use: a text whose words are all cached needs only two graphs."""
        with self._lock:
            if os.getpid() not in self._by_process:
                settings = _settings(self._exact)
                self._by_process[os.getpid()] = _core().import_model(self._content, "CPU", settings)
            return self._by_process[os.getpid()]

    def rest(self) -> None:
        """Gives back the working memory of its passes, for another graph to use."""
        if compiled := self._by_process.get(os.getpid()):
            with suppress(RuntimeError):  # It refuses while another thread has a pass running.
                compiled.release_memory()
        release_memory()

    def __call__(self, *inputs: numpy.ndarray) -> tuple[numpy.ndarray, ...]:
        with _reporting_failure():
            request = self._compiled().create_infer_request()  # Threads cannot share one.
            return request.infer([numpy.ascontiguousarray(each) for each in inputs]).to_tuple()
