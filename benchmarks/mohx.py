"""Times the main job and ten folds, each from an empty cache, and ten folds with no cache.

Usage: python benchmarks/mohx.py FOLDER [--uncached-epochs N]

Without the cache every epoch costs the same, and ten folds take over an hour. So only N epochs of
one fold are run, and their mean is multiplied up.
"""

import argparse
import json
from pathlib import Path

from measuring import command

CONFIG = "training_config/bilstm_ve.jsonnet"


def seconds_an_uncached_epoch(folder: Path, epochs: int) -> float:
    """Leaves out the first epoch, which also loads the encoder."""
    overrides = {
        "model.text_field_embedder.token_embedders.bert.cache": False,
        "trainer.num_epochs": epochs + 1,
        "evaluate_on_test": False,
    }
    command("train", CONFIG, "-s", folder / "run", "-o", json.dumps(overrides), cache=folder)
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

    main_job, peak = command("train", CONFIG, "-s", folder / "main", cache=folder / "cache-main")
    cached, _ = command("cross-validate", CONFIG, "-s", folder / "cv", cache=folder / "cache-cv")
    epoch = seconds_an_uncached_epoch(folder / "uncached", args.uncached_epochs)
    epochs = json.loads((folder / "main" / "config.json").read_text())["trainer"]["num_epochs"]
    uncached = 10 * epochs * epoch

    print(f"main job: {main_job:.0f} s, peak memory {peak:.1f} GB")
    print(f"archive: {(folder / 'main' / 'model.tar.gz').stat().st_size / 1e6:.1f} MB")
    print(f"ten folds: {cached:.0f} s")
    print(f"ten folds without the cache: {uncached:.0f} s, from {epoch:.1f} s an epoch")
    print(f"ratio: {uncached / cached:.1f}")


if __name__ == "__main__":
    main()
