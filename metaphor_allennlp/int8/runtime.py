"""OpenVINO, with its telemetry off."""

import ctypes
import io
import os
import platform
import sys
import threading
import warnings
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import Any

import numpy
import torch


def is_available() -> bool:
    """The integer products are x86's, and the package needs OpenVINO nowhere else."""
    return platform.machine() in ("x86_64", "AMD64")


@cache
def _openvino() -> Any:
    """Importing it reports to a server, unless its telemetry package cannot be imported."""
    modules: dict[str, Any] = sys.modules
    modules.setdefault("openvino_telemetry", None)
    os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "64")
    import openvino

    return openvino


@cache
def _core() -> Any:
    return _openvino().Core()


def _settings() -> dict[str, Any]:
    return {
        "INFERENCE_NUM_THREADS": torch.get_num_threads(),
        "NUM_STREAMS": torch.get_num_threads(),  # Each thread takes a pass of its own.
        "ENABLE_CPU_PINNING": False,
        "CPU_RUNTIME_CACHE_CAPACITY": 16,  # Nearly every pass has a new shape, and new code.
        "INFERENCE_PRECISION_HINT": "bf16" if _has("avx512_bf16") else "f32",
    }


def _has(feature: str) -> bool:
    return bool(torch.cpu.get_capabilities().get(feature))


def in_parallel(function: Callable[[Any], Any], passes: Iterable[Any]) -> list[Any]:
    return list(_threads(torch.get_num_threads(), os.getpid()).map(function, passes))


@cache
def _threads(count: int, process: int) -> ThreadPoolExecutor:
    """They are kept, since each new thread takes memory of its own. A forked process has none."""
    return ThreadPoolExecutor(count)


def largest_weight() -> int:
    """Without VNNI, two products are summed in 16 bits, which 8-bit weights would overflow."""
    return 127 if _has("avx512_vnni") or _has("avx_vnni") else 63


def identity() -> list[Any]:
    """A compiled graph is good for one version of OpenVINO, on one kind of processor."""
    about = ("FULL_DEVICE_NAME", "OPTIMIZATION_CAPABILITIES")
    properties = [_core().get_property("CPU", name) for name in about]
    return [_openvino().__version__, *properties, largest_weight()]


def release_memory() -> None:
    """glibc keeps what temporary arrays took, and that would add up to a gigabyte."""
    if sys.platform == "linux" and hasattr(library := ctypes.CDLL(None), "malloc_trim"):
        library.malloc_trim(0)


def compiled(module: torch.nn.Module, example: Sequence[torch.Tensor]) -> numpy.ndarray:
    """The inputs' sizes may all differ from the example's, but for the width of a vector."""
    shapes = [
        [-1] * (each.dim() - 1) + [each.size(-1) if each.is_floating_point() else -1]
        for each in example
    ]
    with warnings.catch_warnings(action="ignore"):  # The tracer warns of every test of a shape.
        # The tracer's check would hold several float32 copies of the weights.
        traced = torch.jit.trace(module.eval(), tuple(example), check_trace=False)
        graph = _openvino().convert_model(traced, example_input=tuple(example), input=shapes)
    release_memory()
    exported = io.BytesIO()
    _core().compile_model(graph, "CPU", _settings() | {"NUM_STREAMS": 1}).export_model(exported)
    return numpy.frombuffer(exported.getbuffer(), numpy.uint8)


class Graph:
    """Runs what `compiled` gave. What is not int8 is in bfloat16 if the processor has it."""

    def __init__(self, content: numpy.ndarray) -> None:
        self._content = _openvino().Tensor(content, shared_memory=True)
        self._compiled: Any = None
        self._lock = threading.Lock()

    def __call__(self, *inputs: torch.Tensor) -> list[torch.Tensor]:
        with self._lock:  # A text whose words are all cached never needs two of the graphs.
            if self._compiled is None:
                self._compiled = _core().import_model(self._content, "CPU", _settings())
        request = self._compiled.create_infer_request()  # Threads cannot share one.
        outputs = request.infer([each.contiguous().numpy() for each in inputs])
        return [torch.from_numpy(each) for each in outputs.to_tuple()]
