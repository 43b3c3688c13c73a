"""Settings for a process that is our own command. A program that imports the package gets none."""

import logging
import os
import sys
from pathlib import Path
from typing import Any


def tune_libraries() -> None:
    """Sets the environment variables that torch reads when it is first used."""
    # Huge pages: faulting in a large tensor 4 kB at a time slows every step.
    os.environ.setdefault("THP_MEM_ALLOC_ENABLE", "1" if sys.platform == "linux" else "0")
    # Compiled code is kept for the last 1,024 shapes, and nearly every batch is a new one. That
    # comes to hundreds of megabytes which are seldom used again.
    for name in ("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY"):
        os.environ.setdefault(name, "64")


def quieten_allennlp(progress: type) -> None:
    """Sends AllenNLP's log to a file, and replaces its progress bars with `progress`."""
    from allennlp.common import Tqdm
    from allennlp.common import logging as stock_logging
    from allennlp.training import gradient_descent_trainer

    stock_logging.prepare_global_logging = _log_to_file
    Tqdm.tqdm = staticmethod(_no_bar)
    gradient_descent_trainer.DEFAULT_CALLBACKS = (progress,)


def _no_bar(*args: Any, **kwargs: Any) -> Any:
    from tqdm import tqdm

    bar = tqdm(*args, **kwargs | {"disable": True})
    bar.desc = ""
    return bar


def _log_to_file(serialization_dir: str | Path, rank: int = 0, world_size: int = 1) -> None:
    logging.basicConfig(
        filename=Path(serialization_dir, "out.log"),
        encoding="utf-8",
        format="%(asctime)s - %(levelname)s - %(name)s - %(message)s",
        level=logging.INFO,
        force=True,
    )
