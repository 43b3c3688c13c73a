"""Saves an encoder with its matrices rounded to int8, as the package holds `mini`'s.

Usage: python scripts/round_encoder.py NAME@REVISION FOLDER
"""

import shutil
import sys
from pathlib import Path

import numpy
from safetensors.numpy import load_file, save_file

from metaphor_allennlp.detection.engines.encoder_files import SCALE, encoder_folder

source, folder = encoder_folder(sys.argv[1]), Path(sys.argv[2])
folder.mkdir(exist_ok=True)
for name in ("config.json", "tokenizer.json", "tokenizer_config.json"):
    shutil.copyfile(source / name, folder / name)

rounded = {}
for name, weight in load_file(source / "model.safetensors").items():
    if name.startswith("pooler.") or weight.dtype.kind != "f":
        continue
    rounded[name] = weight
    if weight.ndim == 2 and len(weight) > 2:
        scale = abs(weight).max(1, keepdims=True).clip(min=1e-12) / 127
        rounded |= {name: (weight / scale).round().astype(numpy.int8), name + SCALE: scale}
save_file(rounded, folder / "model.safetensors")
