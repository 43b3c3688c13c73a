"""Imports ONNX Runtime with its telemetry turned off."""

import os
from functools import cache
from typing import Any


@cache
def import_onnx_runtime() -> Any:
    """By default it reports its use to a server, on every system.

    The variable stays set, so that it holds whenever the library reads it.
    """
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    onnxruntime.disable_telemetry_events()  # For Windows, and for a program that imported it first.
    return onnxruntime
