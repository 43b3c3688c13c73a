"""Runs graphs on ONNX Runtime, with one pass on each thread."""

import os
import platform
import sys
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import cache
from typing import Any, NamedTuple

import numpy

from metaphor_allennlp.compat.onnx_runtime import import_onnx_runtime
from metaphor_allennlp.core.errors import MetaphorError

CPU = "cpu"
WEIGHTS_FILE = "weights"  # What a graph calls the buffer that holds its weights.

_CUDA = "CUDAExecutionProvider"
_FATAL_ONLY = 4  # A log level. Every error also comes as an exception.


class FastPathError(MetaphorError):
    """The fast engine cannot run this model on this machine. The message says why."""


class Graph(NamedTuple):
    """An ONNX model and the buffer of its weights, each as an array of bytes."""

    nodes: numpy.ndarray
    weights: numpy.ndarray


def onnx_runtime() -> Any:
    try:
        return import_onnx_runtime()
    except (ImportError, OSError) as error:
        raise FastPathError(f"ONNX Runtime cannot be imported ({error})") from error


def has_cuda() -> bool:
    """Whether the installed build of ONNX Runtime is the one for GPUs."""
    return _CUDA in onnx_runtime().get_available_providers()


def identity() -> list[Any]:
    """The library's version and the kind of processor, for which a build has been checked."""
    features = numpy.show_config("dicts")["SIMD Extensions"]
    return [onnx_runtime().__version__, platform.system(), platform.machine(), features]


class Session:
    """A graph that is ready to run, from any thread. `device` is `cpu`, `cuda` or `cuda:N`."""

    def __init__(self, graph: Graph, device: str = CPU) -> None:
        runtime = onnx_runtime()
        options = runtime.SessionOptions()
        # With no threads of its own, a session also works in a forked process.
        options.intra_op_num_threads = 1
        # The graphs are written as they should run. Its fused layer norm is four times as slow.
        options.graph_optimization_level = runtime.GraphOptimizationLevel.ORT_DISABLE_ALL
        options.enable_mem_pattern = False  # It plans for one shape, and most passes have another.
        options.log_severity_level = _FATAL_ONLY
        gpu = {"device_id": int(device.partition(":")[2] or 0), "use_tf32": 0}
        providers = ["CPUExecutionProvider"] if device == CPU else [(_CUDA, gpu)]
        with _reporting_failure():
            options.add_external_initializers_from_files_in_memory(
                [WEIGHTS_FILE], [graph.weights], [graph.weights.size]
            )
            self._session = runtime.InferenceSession(
                graph.nodes.tobytes(), options, providers, enable_fallback=False
            )
        if device != CPU and _CUDA not in self._session.get_providers():
            raise FastPathError(f"ONNX Runtime cannot use {device}")
        self._names = [each.name for each in self._session.get_inputs()]

    def __call__(self, *inputs: numpy.ndarray) -> list[numpy.ndarray]:
        arrays = map(numpy.ascontiguousarray, inputs)
        with _reporting_failure():
            return self._session.run(None, dict(zip(self._names, arrays, strict=True)))


@contextmanager
def _reporting_failure() -> Iterator[None]:
    try:
        yield
    except Exception as error:  # ONNX Runtime's errors share no narrower base.
        raise FastPathError(f"ONNX Runtime failed ({error})") from error


def thread_count() -> int:
    """$OMP_NUM_THREADS, as for torch, or else the cores that this process may use."""
    with suppress(KeyError, ValueError):
        return max(1, int(os.environ["OMP_NUM_THREADS"]))
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def started(function: Callable[[Any], Any], passes: Iterable[Any]) -> Iterator[Any]:
    """Starts every pass on the pool of threads. The iterator waits for their results, in order."""
    return _threads(thread_count(), os.getpid()).map(function, passes)


@cache
def _threads(count: int, process: int) -> ThreadPoolExecutor:
    """Give this process's one pool: a new thread takes more memory, and a fork inherits none."""
    return ThreadPoolExecutor(count)
