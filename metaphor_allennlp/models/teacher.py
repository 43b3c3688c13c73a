"""Distillation: a tagger learns what larger ones say of each word, as well as the labels."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, pairwise
from typing import Any

import torch
from allennlp.common import FromParams, Params
from allennlp.common.checks import ConfigurationError
from allennlp.common.params import remove_keys_from_params
from allennlp.common.util import lazy_groups_of
from allennlp.data import Vocabulary
from allennlp.models import Model

from metaphor_allennlp.models.value_losses import LOGITS, Outputs
from metaphor_allennlp.runtime import packed
from metaphor_allennlp.text.normalising import without_mojibake
from metaphor_allennlp.vector_cache import VectorCache

Sentences = Iterable[Sequence[str]]

_BLOCK = 512  # So many sentences are one entry in the cache.


class Teacher(FromParams):
    """`pretrained_file` is `large` or a file from `export-model`, or a list of them, whose outputs
    are averaged. `share` is the teacher's part of the loss.

    Each scores each training sentence once, and the scores are kept in the encoder cache.
    With `itself`, the teacher is the model as training finds it, and teaches only unlabelled words.
    """

    def __init__(
        self, pretrained_file: Any = None, share: float = 0.5, itself: bool = False
    ) -> None:
        if not 0 <= share <= 1:
            raise ConfigurationError(f"the teacher's share must be from 0 to 1, not {share}")
        files = pretrained_file or []  # An archive drops the names, and needs no teacher.
        self._files: list[str] = [files] if isinstance(files, str) else files
        self.share, self.itself = share, itself and not files
        self._rows: dict[tuple[str, ...], torch.Tensor] = {}
        self._widths: dict[str, int] = {}

    def read_training_data(self, sentences: Sentences, device: torch.device, pupil: Any) -> None:
        distinct = sorted(set(map(tuple, sentences)), key=lambda words: (len(words), words))
        total = torch.zeros(())
        for file in self._files:
            widths = _widths(packed.load(file))
            if self._widths and widths != self._widths:
                raise ConfigurationError(f"the teacher {file} has other heads than the first one")
            self._widths = widths
            total = total + torch.cat(list(_scored(file, distinct, widths, device))).float()
        if self.itself:
            found = list(map(pupil.eval().outputs_for, lazy_groups_of(distinct, _BLOCK)))
            self._widths = {name: each.size(1) for name, each in found[0].items()}
            total = torch.cat([torch.cat(list(each.values()), 1).cpu() for each in found])
        if self._widths:
            mean = (total / (len(self._files) or 1)).half()
            edges = pairwise(accumulate(map(len, distinct), initial=0))
            self._rows = {s: mean[a:b] for s, (a, b) in zip(distinct, edges, strict=True)}

    def outputs(self, sentences: Sentences, device: torch.device) -> Outputs:
        if not self._rows:
            raise ConfigurationError("a teacher needs a file, and the trainer type `resumable`")
        rows = torch.cat([self._rows[tuple(words)] for words in sentences]).to(device).float()
        return dict(zip(self._widths, rows.split(list(self._widths.values()), 1), strict=True))


def _widths(stored: packed.PackedModel) -> dict[str, int]:
    names = sorted(stored.config["model"].get("word_values") or ())
    return {LOGITS: 1} | {n: len(stored.weights[f"word_values.{n}.linear.bias"]) for n in names}


def _scored(
    file: str, sentences: list[tuple[str, ...]], widths: dict[str, int], device: torch.device
) -> Iterator[torch.Tensor]:
    digest, cache = packed.checksum(file), VectorCache()
    model: Any = None
    for block in lazy_groups_of(sentences, _BLOCK):
        key = hashlib.sha256(ascii((digest, block)).encode()).hexdigest()
        if (found := cache.get(key)) is None:
            if model is None:
                model, form = _opened(packed.load(file), device)
            outputs = model.outputs_for([list(map(form, words)) for words in block])
            found = torch.cat([outputs[name] for name in widths], 1).half().cpu().numpy()
            cache.put({key: found})
        yield torch.from_numpy(found).view(-1, sum(widths.values()))


def state_of(stored: packed.PackedModel) -> dict[str, torch.Tensor]:
    return {name: torch.from_numpy(array) for name, array in stored.weights.items()}


def _opened(stored: packed.PackedModel, device: torch.device) -> tuple[Any, Any]:
    """The model, and what gives a word the form in which the model reads it."""
    params = Params(stored.config)
    remove_keys_from_params(params)
    indexers = params["dataset_reader"]["token_indexers"].as_dict(quiet=True)
    with torch.random.fork_rng(devices=[]):  # Whether this happens depends on what is cached.
        model = Model.from_params(params["model"], vocab=Vocabulary())
    model.load_state_dict(state_of(stored))
    return model.to(device).eval(), without_mojibake if indexers["pieces"].get("mend") else str
