"""Opens a stored model in the fastest form that this machine can run.

The torch engine is found through an entry point, and is imported only for a model that needs it.
"""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache, partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple
from uuid import UUID, uuid4

from metaphor_allennlp.core.cache import secure_cache
from metaphor_allennlp.core.errors import FULL_INSTALL, EncoderUnavailableError, MetaphorError, warn
from metaphor_allennlp.core.lexicons.source_lexicon import load_lexicon
from metaphor_allennlp.core.workers import Workers
from metaphor_allennlp.detection.detector import Detector
from metaphor_allennlp.detection.engines import model_files, packed
from metaphor_allennlp.detection.engines.fast import backend, build_cache
from metaphor_allennlp.detection.engines.fast.architecture import is_contrast_tagger
from metaphor_allennlp.detection.engines.fast.backend import FastPathError
from metaphor_allennlp.detection.engines.protocol import Columns, Engine
from metaphor_allennlp.detection.parts_of_speech import parse_tags
from metaphor_allennlp.detection.selection import Selection

PRECISIONS = ("auto", "bfloat16", "float32")


class Source(NamedTuple):
    model: str | Path
    encoder: str | None = None
    device: str = "cpu"
    precision: str = "auto"


def detector(
    source: Source,
    *,
    threshold: float | None = None,
    pos: Iterable[str] | None = None,
    spacy_model: str | None = None,
    min_novelty: float | None = None,
    min_salience: float | None = None,
    pretokenized: bool = False,
    language: str | None = None,
    scheme: str | None = None,
    lexicon: str | Path | None = None,
    workers: Workers | None = None,
) -> Detector:
    sources = None if lexicon is None else load_lexicon(lexicon)
    tags = None if pos is None else parse_tags(pos)
    engine = LoadedModel(source, workers.prepare if workers else None)
    return Detector(
        engine,
        threshold,
        Selection(
            engine.capabilities, tags, spacy_model, novelty=min_novelty, salience=min_salience
        ),
        pretokenized,
        workers,
        language=language,
        scheme=scheme,
        model=identity(source.model),
        lexicon=sources,
    )


def identity(model: str | Path) -> dict[str, str]:
    """The model's name and checksum, as outputs record them."""
    return {"name": Path(os.path.abspath(model)).name, "checksum": model_files.digest(model)}


class LoadedModel:
    """An `Engine` that uses the fast engine where it can, and otherwise torch, with a warning.

    Another process gets the model's name, not its weights, and loads it once.
    `prepare` is called before AllenNLP reads the model.
    """

    def __init__(self, source: Source, prepare: Callable[[], None] | None = None) -> None:
        if source.precision not in PRECISIONS:
            raise MetaphorError(
                f"the precision must be {', '.join(PRECISIONS)}, not {source.precision!r}"
            )
        if not re.fullmatch(r"cpu|cuda(:[0-9]+)?", source.device.lower()):
            raise MetaphorError(
                f"the device must be cpu, cuda or the like of cuda:1, not {source.device!r}"
            )
        self._source, self._prepare = source._replace(device=source.device.lower()), prepare
        secure_cache()
        self._id = uuid4()  # A later model may be saved under the same name.
        self._engine: Engine
        with _offering_mini():
            try:
                self._engine = self._fastest()
            except FastPathError as error:
                self._fall_back(error)
        self.capabilities = self._engine.capabilities

    def __reduce__(self) -> tuple[Any, ...]:
        return partial, (_tag_on_this_worker, self._source, self._id)

    def __call__(self, sentences: list[list[str]], explain: bool) -> list[Columns]:
        try:
            return self._engine(sentences, explain) if sentences else []
        except FastPathError as error:
            self._fall_back(error)
            return self._engine(sentences, explain)

    def _fall_back(self, error: FastPathError) -> None:
        self._engine = self._on_torch(str(error))
        warn(f"{error}, so the model runs on torch, which is slower")

    def _fastest(self) -> Engine:
        model, encoder, device, precision = self._source
        if precision == "bfloat16":
            return self._on_torch("the fast engine has no bfloat16")
        if device != backend.CPU and not backend.has_cuda():
            return self._on_torch(f"{device} needs onnxruntime-gpu in place of onnxruntime")
        build = build_cache.Build(
            model, encoder, device, precision == "auto" and device == backend.CPU
        )
        if engine := build_cache.stored_engine(build):
            return engine
        if model_files.is_packed(model) and is_contrast_tagger((own := packed.load(model)).config):
            return build_cache.built_engine(build, own)
        plain = self._on_torch("it is not a sequence tagger from `allennlp export-model`")
        if not is_contrast_tagger((stored := plain.packed()).config):
            return plain
        del plain
        return build_cache.built_engine(build, stored)

    def _on_torch(self, reason: str) -> Any:
        """Open the model on torch. `reason` says why, in case torch is not installed."""
        if not find_spec("torch"):
            raise MetaphorError(
                f"{self._source.model}: {reason}, and this light install has no torch to run it "
                f"on; {FULL_INSTALL}"
            )
        if self._prepare:
            self._prepare()
        from importlib.metadata import entry_points  # It is slow to import, and seldom needed.

        return entry_points(group="metaphor_allennlp.engines")["torch"].load()(*self._source)


@contextmanager
def _offering_mini() -> Iterator[None]:
    try:
        yield
    except EncoderUnavailableError as error:
        raise MetaphorError(f"{error}; for English, --model mini needs no download") from error


@lru_cache(maxsize=1)
def _on_this_worker(source: Source, _: UUID) -> LoadedModel:
    return LoadedModel(source)


def _tag_on_this_worker(
    source: Source, key: UUID, sentences: list[list[str]], explain: bool
) -> list[Columns]:
    return _on_this_worker(source, key)(sentences, explain)
