"""Distillation: a tagger learns what larger ones say of each word, as well as the labels."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy
import torch
from allennlp.common import FromParams, Params
from allennlp.common.checks import ConfigurationError
from allennlp.common.params import remove_keys_from_params
from allennlp.common.util import lazy_groups_of
from allennlp.data import Vocabulary
from allennlp.models import Model
from torch.nn.functional import binary_cross_entropy_with_logits

from metaphor_allennlp.core.corpora.named import read_sentences
from metaphor_allennlp.core.text.normalising import without_mojibake
from metaphor_allennlp.core.vector_cache import VectorCache
from metaphor_allennlp.detection.engines import packed
from metaphor_allennlp.detection.engines.fast import build_cache
from metaphor_allennlp.detection.engines.head_decoding import LOGITS
from metaphor_allennlp.detection.engines.model_files import digest
from metaphor_allennlp.detection.engines.pieces import cut, stretches
from metaphor_allennlp.shipping.heads import losses
from metaphor_allennlp.shipping.heads.losses import Outputs

Sentences = Sequence[Sequence[str]]

_BLOCK = 512  # Sentences that are scored together.
_SURE = 4.0  # The logit that stands for a label.


class Teacher(FromParams):
    """One or more packed models whose outputs a tagger learns to imitate.

    `pretrained_file` is `large` or a file from `export-model`, or a list of them. Each head's
    outputs are averaged over those that have it. `share` is the teacher's part of the loss. With
    `itself`, the teacher is the model as training finds it, and teaches only unlabelled words. The
    labels of the data sets in `overruled_by` replace the teacher's scores. It teaches the
    score, and the further `heads` that are listed, or by default all that the student shares.

    Each teacher scores a sentence once, as `detect` would, and the encoder cache keeps that.
    """

    def __init__(
        self,
        pretrained_file: Any = None,
        share: float = 0.5,
        itself: bool = False,
        overruled_by: list[str] | None = None,
        heads: list[str] | None = None,
    ) -> None:
        if not 0 <= share <= 1:
            raise ConfigurationError(f"the teacher's share must be from 0 to 1, not {share}")
        files = pretrained_file or []  # An archive drops the names, and needs no teacher.
        self._files: list[str] = [files] if isinstance(files, str) else files
        self.share, self.itself = share, itself and not files
        self._overruling, self._heads = overruled_by or [], heads
        self._rows: dict[tuple[str, ...], slice] = {}
        self._outputs: Outputs = {}

    def read_training_data(
        self, sentences: Iterable[Sequence[str]], device: torch.device, student: Any
    ) -> None:
        distinct = sorted(set(map(tuple, sentences)), key=lambda words: (len(words), words))
        self._rows = dict(zip(distinct, stretches(distinct), strict=True))
        taught = [_scored(file, distinct, device) for file in self._files]
        if self.itself:
            found = list(map(student.eval().outputs_for, lazy_groups_of(distinct, _BLOCK)))
            taught = [{name: torch.cat([each[name].cpu() for each in found]) for name in found[0]}]
        names = {name for each in taught for name in each}
        for name in names if self._heads is None else names & {LOGITS, *self._heads}:
            having = [each[name] for each in taught if name in each]
            if len({each.shape for each in having}) > 1:
                raise ConfigurationError(f"the teachers' heads named {name} differ in size")
            self._outputs[name] = torch.stack(having).mean(0)
        for row in (row for data in self._overruling for row in read_sentences(data)):
            for target in row.targets if row.words in self._rows else ():
                if target.label is not None:
                    place = self._rows[row.words].start + target.index
                    self._outputs[LOGITS][place] = _SURE if target.label else -_SURE

    def mixed_loss(
        self,
        loss: torch.Tensor,
        heads: losses.Heads,
        outputs: Outputs,
        sentences: Sentences,
        annotated: torch.Tensor,
    ) -> torch.Tensor:
        """Mix the labels' `loss` with that of imitating the teacher. `annotated` is (words,)."""
        taught = self.outputs(sentences, loss.device)
        weights = (~annotated).unsqueeze(1).float() if self.itself else None
        wanted = taught[LOGITS].sigmoid()
        imitation = binary_cross_entropy_with_logits(outputs[LOGITS], wanted, weights)
        imitation = sum(losses.from_teacher(heads, outputs, taught), imitation)
        return torch.lerp(loss, imitation, self.share)

    def outputs(self, sentences: Sentences, device: torch.device) -> Outputs:
        if not self._outputs:
            raise ConfigurationError("a teacher needs a file, and the trainer type `resumable`")
        rows = [self._rows[tuple(words)] for words in sentences]
        return {
            name: torch.cat([each[row] for row in rows]).to(device).float()
            for name, each in self._outputs.items()
        }


def _scored(file: str, sentences: Sentences, device: torch.device) -> Outputs:
    stored, cache = packed.load(file), VectorCache()
    widths, checksum = _widths(stored), stored.origin or digest(file)
    keys = {words: ascii((checksum, words)) for words in sentences}
    found: dict[Any, Any] = {words: cache.get(key) for words, key in keys.items()}
    if new := [words for words, numbers in found.items() if numbers is None]:
        score = _scorer(file, stored, device)
        for block in lazy_groups_of(new, _BLOCK):
            outputs = score(block)
            joined = numpy.hstack([outputs[name] for name in widths]).astype("float16")
            found |= zip(block, cut(joined, block), strict=True)
            cache.put({keys[words]: found[words] for words in block})
    rows = torch.from_numpy(numpy.concatenate([each.ravel() for each in found.values()]))
    columns = rows.view(-1, sum(widths.values())).split(list(widths.values()), 1)
    return dict(zip(widths, columns, strict=True))


def _widths(stored: packed.PackedModel) -> dict[str, int]:
    heads = stored.config["model"].get("word_values") or {}
    names = sorted(name for name, head in heads.items() if not head.get("training_only"))
    return {LOGITS: 1} | {n: len(stored.weights[f"word_values.{n}.linear.bias"]) for n in names}


def _scorer(
    file: str, stored: packed.PackedModel, device: torch.device
) -> Callable[[Sentences], packed.Arrays]:
    if device.type == "cpu" and (engine := build_cache.packed_engine(file)):
        return engine.outputs
    params = Params(stored.config)
    remove_keys_from_params(params)
    indexers = params["dataset_reader"]["token_indexers"].as_dict(quiet=True)
    form = without_mojibake if indexers["pieces"].get("mend") else str
    with torch.random.fork_rng(devices=[]):  # Whether this happens depends on what is cached.
        model = Model.from_params(params["model"], vocab=Vocabulary())
    model.load_state_dict(state_of(stored))
    model.to(device).eval()

    def score(sentences: Sentences) -> packed.Arrays:
        outputs = model.outputs_for([list(map(form, words)) for words in sentences])
        return {name: each.cpu().numpy() for name, each in outputs.items()}

    return score


def state_of(stored: packed.PackedModel) -> dict[str, torch.Tensor]:
    return {name: torch.from_numpy(array) for name, array in stored.weights.items()}
