"""Opens a stored model in the fastest form that this machine can run."""

import re
import subprocess
import sys
from collections.abc import Callable
from contextlib import closing
from functools import lru_cache, partial
from pathlib import Path
from typing import Any, NamedTuple
from uuid import UUID, uuid4

import torch

from metaphor_allennlp import model_files
from metaphor_allennlp.errors import MetaphorError
from metaphor_allennlp.int8 import runtime, store
from metaphor_allennlp.int8.tagger import Int8Tagger

PRECISIONS = ("auto", "bfloat16", "float32")


class Source(NamedTuple):
    model: str | Path
    encoder: str | Path | None
    device: str
    precision: str


class Tagger:
    """Another process gets the model's name, not its weights, and loads it once.

    `prepare` is called before AllenNLP reads the model, which a converted one does not need.
    """

    def __init__(self, source: Source, prepare: Callable[[], None] | None = None) -> None:
        self._source = source
        self._id = uuid4()  # A later model may be saved under the same name.
        self._engine = _open(source, prepare)
        self.threshold: float = self._engine.threshold

    def __reduce__(self) -> tuple[Any, ...]:
        return partial, (_tag_on_this_worker, self._source, self._id)

    def __call__(self, sentences: list[list[str]], explain: bool) -> list[dict[str, Any]]:
        """Each sentence's `scores`, and with `explain` any `basic` and `contextual` values."""
        filled = [words for words in sentences if words]
        found = iter(self._engine(filled, explain) if filled else ())
        return [next(found) if words else {"scores": []} for words in sentences]


@lru_cache(maxsize=1)
def _on_this_worker(source: Source, _: UUID) -> Tagger:
    return Tagger(source)


def _tag_on_this_worker(
    source: Source, key: UUID, sentences: list[list[str]], explain: bool
) -> list[Any]:
    return _on_this_worker(source, key)(sentences, explain)


def _open(source: Source, prepare: Callable[[], None] | None) -> Any:
    model, encoder, device, precision = source
    if precision not in PRECISIONS:
        raise MetaphorError(f"the precision must be {', '.join(PRECISIONS)}, not {precision!r}")
    cuda_index = _cuda_index(device)
    in_int8 = precision == "auto" and cuda_index < 0 and runtime.is_available()
    entry = store.entry(model, encoder) if in_int8 else None
    if entry and (converted := _converted(entry)):
        return converted
    if entry and model in model_files.SHIPPED and "allennlp" not in sys.modules:
        _convert_elsewhere(model, encoder)
        if converted := _converted(entry):
            return converted

    if prepare:
        prepare()
    from metaphor_allennlp.detection import plain_tagger
    from metaphor_allennlp.int8 import conversion

    predictor = plain_tagger.load_predictor(model, encoder, cuda_index, precision)
    if not (entry and conversion.can_convert(predictor)):
        return plain_tagger.PlainTagger(predictor)
    with store.converting(entry):
        if converted := _converted(entry):
            return converted
        with closing(conversion.convert(predictor)) as parts:
            store.write(entry, parts)
        if converted := _converted(entry):
            return converted
    raise MetaphorError(f"{entry}: cannot be read back; set METAPHOR_CACHE to another folder")


def _convert_elsewhere(model: str | Path, encoder: str | Path | None) -> None:
    program = [sys.executable, "-P", "-m", "metaphor_allennlp.detection.convert"]
    arguments = [model, encoder] if encoder else [model]
    done = subprocess.run(program + arguments, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE)
    if done.returncode and done.stdout:
        raise MetaphorError(done.stdout.decode())


def _converted(entry: Path) -> Int8Tagger | None:
    parts = store.read(entry)
    tagger = Int8Tagger(parts, entry.stem) if parts else None
    return tagger if tagger and tagger.is_current() else None


def _cuda_index(device: str) -> int:
    """AllenNLP numbers the GPUs from 0, and calls the processor -1."""
    if not (found := re.fullmatch(r"cpu|cuda(?::([0-9]+))?", device.lower())):
        raise MetaphorError(f"the device must be cpu, cuda or the like of cuda:1, not {device!r}")
    if found[0] == "cpu":
        return -1
    index, count = int(found[1] or 0), torch.cuda.device_count()
    if index >= count:
        raise MetaphorError(f"{device}: torch finds {count} GPUs on this machine; use cpu")
    return index
