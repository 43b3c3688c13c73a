"""Times the main job and ten folds, each from an empty cache, and ten folds with no cache.

Usage: python benchmarks/mohx.py FOLDER [--uncached-epochs N]

Without the cache every epoch costs the same, and ten folds take over an hour. So only N epochs of
one fold are run, and their mean is multiplied up.
"""

import argparse
import json
import os
import resource
import subprocess
import sys
import time
from pathlib import Path

CONFIG = "training_config/bilstm_ve.jsonnet"


def timed(cache: Path, *arguments: object) -> float:
    command = [sys.executable, "-m", "metaphor_allennlp", *map(str, arguments)]
    start = time.perf_counter()
    subprocess.run(command, check=True, env=os.environ | {"METAPHOR_CACHE": str(cache)})
    return time.perf_counter() - start


def seconds_an_uncached_epoch(folder: Path, epochs: int) -> float:
    """Leaves out the first epoch, which also loads the encoder."""
    overrides = {
        "model.text_field_embedder.token_embedders.bert.cache": False,
        "trainer.num_epochs": epochs + 1,
        "evaluate_on_test": False,
    }
    timed(folder / "cache", "train", CONFIG, "-s", folder / "run", "-o", json.dumps(overrides))
    first, last = (
        (folder / "run" / f"metrics_epoch_{epoch}.json").stat().st_mtime for epoch in (0, epochs)
    )
    return (last - first) / epochs


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--uncached-epochs", type=int, default=2)
    args = parser.parse_args()
    folder = args.folder
    folder.mkdir(parents=True)

    main_job = timed(folder / "cache-main", "train", CONFIG, "-s", folder / "main")
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * 1024
    cached = timed(folder / "cache-cv", "cross-validate", CONFIG, "-s", folder / "cv")
    epoch = seconds_an_uncached_epoch(folder / "uncached", args.uncached_epochs)
    epochs = json.loads((folder / "main" / "config.json").read_text())["trainer"]["num_epochs"]
    uncached = 10 * epochs * epoch

    print(f"main job: {main_job:.0f} s, peak memory {peak / 1e9:.1f} GB")
    print(f"archive: {(folder / 'main' / 'model.tar.gz').stat().st_size / 1e6:.1f} MB")
    print(f"ten folds: {cached:.0f} s")
    print(f"ten folds without the cache: {uncached:.0f} s, from {epoch:.1f} s an epoch")
    print(f"ratio: {uncached / cached:.1f}")


if __name__ == "__main__":
    main()
