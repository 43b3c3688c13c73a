"""Opens a stored model in the fastest form that this machine can run.

This is the one module that knows both engines. It imports torch only for a model that needs it.
"""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple
from uuid import UUID, uuid4

from metaphor_allennlp.common.errors import EncoderUnavailableError, MetaphorError, warn
from metaphor_allennlp.common.workers import Workers
from metaphor_allennlp.detection.detector import Detector
from metaphor_allennlp.detection.parts_of_speech import parse_tags
from metaphor_allennlp.detection.selection import Selection
from metaphor_allennlp.engines import model_files, packed
from metaphor_allennlp.engines.fast import store
from metaphor_allennlp.engines.fast.backend import FastPathError
from metaphor_allennlp.engines.protocol import Columns, Engine

if TYPE_CHECKING:
    from metaphor_allennlp.packing.engine import TorchEngine

PRECISIONS = ("auto", "bfloat16", "float32")


class Source(NamedTuple):
    model: str | Path
    encoder: str | None = None
    device: str = "cpu"
    precision: str = "auto"


def detector(
    source: Source,
    *,
    threshold: float | None,
    pos: Iterable[str] | None,
    spacy_model: str | None,
    min_novelty: float | None,
    pretokenized: bool,
    language: str | None,
    scheme: str | None,
    workers: Workers | None = None,
) -> Detector:
    tags = None if pos is None else parse_tags(pos)
    engine = LoadedModel(source, workers.prepare if workers else None)
    return Detector(
        engine,
        threshold,
        Selection(engine.capabilities, tags, spacy_model, min_novelty),
        pretokenized,
        workers,
        language=language,
        scheme=scheme,
        model=identity(source.model),
    )


def identity(model: str | Path) -> dict[str, str]:
    """How an output names the model that made it."""
    return {"name": Path(os.path.abspath(model)).name, "checksum": model_files.digest(model)}


class LoadedModel:
    """An `Engine` that turns to torch if the fast path fails, and says so.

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
        self._source, self._prepare = source, prepare
        self._id = uuid4()  # A later model may be saved under the same name.
        self._engine: Engine
        with _offering_mini():
            try:
                fast = (source.precision, source.device.lower()) == ("auto", "cpu")
                self._engine = self._fastest() if fast else self._on_torch()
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
        warn(f"{error}, so the model runs on torch, which is slower")
        self._engine = self._on_torch()

    def _fastest(self) -> Engine:
        model, encoder, *_ = self._source
        entry = store.entry(model, encoder)
        if engine := store.stored_engine(entry):
            return engine
        from metaphor_allennlp.engines.fast.building import builder_for

        plain = None if model_files.is_packed(model) else self._on_torch()
        if builder := builder_for(plain.packed() if plain else packed.load(model), encoder):
            return store.built_engine(entry, builder)
        return plain or self._on_torch()

    def _on_torch(self) -> "TorchEngine":
        if self._prepare:
            self._prepare()
        from metaphor_allennlp.packing.engine import TorchEngine

        return TorchEngine(*self._source)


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
