"""Turns off what huggingface_hub reports with each request: torch's version, and other tools."""

import os
import sys


def disable_telemetry() -> None:
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    if constants := sys.modules.get("huggingface_hub.constants"):  # It has read the variable.
        constants.HF_HUB_DISABLE_TELEMETRY = True  # type: ignore[attr-defined]
