"""The sequence tagger as the shipped models have it: with further heads, and a teacher."""

from collections.abc import Sequence
from itertools import chain
from typing import Any

import torch
from allennlp.common import Lazy
from allennlp.common.checks import ConfigurationError
from allennlp.data import DataLoader
from allennlp.models import Model

from metaphor_allennlp.data.token_indexers.pieces import word_pieces
from metaphor_allennlp.detection.engines import packed
from metaphor_allennlp.detection.engines.head_decoding import LOGITS, described
from metaphor_allennlp.detection.engines.pieces import cut
from metaphor_allennlp.models.contrast_tagger import ContrastTagger, Reading, by_sentence, words_of
from metaphor_allennlp.modules.contrasts import Meanings
from metaphor_allennlp.shipping.heads import losses
from metaphor_allennlp.shipping.heads.fitting import Encode, remembering
from metaphor_allennlp.shipping.heads.losses import Outputs
from metaphor_allennlp.shipping.heads.sensorimotor_probe import SensorimotorProbe
from metaphor_allennlp.shipping.heads.word_values import WordValue
from metaphor_allennlp.shipping.teacher import Teacher, state_of

Sentences = Sequence[Sequence[str]]

_OPTIONAL = ("word_values.", "description.")  # Weights that a `pretrained_file` may lack, or add.


@Model.register("contrast_tagger")
class MultiHeadTagger(ContrastTagger):
    """Scores every word as `ContrastTagger` does, and can give it further values in the same pass.

    `word_values` are the further heads, by the names of their columns, and `description` gives
    sensorimotor values. A `teacher` adds its outputs to the labels. Training starts from
    `pretrained_file`, if given: `base`, or a file from `export-model`. With `shape_from_file`,
    `allennlp train` first gives the config that file's parts and sizes. `scheme` names the labels'
    annotation scheme, and `languages` are those that the model is for.
    """

    def __init__(
        self,
        word_values: dict[str, Lazy[WordValue]] | None = None,
        description: Lazy[SensorimotorProbe] | None = None,
        teacher: Teacher | None = None,
        pretrained_file: str | None = None,
        shape_from_file: bool = False,
        scheme: str | None = None,
        languages: list[str] | None = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        width = self.encoder.get_output_dim()
        heads = {k: each.construct(input_dim=width) for k, each in (word_values or {}).items()}
        self.word_values: Any = torch.nn.ModuleDict(heads)
        self.description = description and description.construct(input_dim=width)
        self._described_layer = self.description.layer if self.description else None
        self._needs_basic_meaning |= bool(heads or description)
        self._teacher = teacher
        if pretrained_file is not None:
            self._start_from(pretrained_file)

    def _start_from(self, name: str) -> None:
        own, state = self.state_dict(), state_of(packed.load(name))
        fitting = {k: t for k, t in state.items() if k in own and own[k].shape == t.shape}
        if not all(key.startswith(_OPTIONAL) for key in (own | state).keys() - fitting.keys()):
            cause = f"the weights of {name} do not fit this model"
            raise ConfigurationError(f"{cause}; import the config that made them")
        self.load_state_dict(own | fitting)

    def read_training_data(self, loader: DataLoader) -> None:
        super().read_training_data(loader)
        metadata = [instance["metadata"] for instance in loader.iter_instances()]
        losses.check_data(self.word_values, metadata)
        if self._teacher is not None:
            self._teacher.read_training_data(words_of(metadata), self._device, self)

    @torch.no_grad()
    def fit_to_weights(self, loader: DataLoader) -> None:
        def at(layer: int | None) -> Encode:
            return lambda batch: self._encode(*self._pieces(batch), layer)[-1]

        in_context = remembering(at(None))  # Several heads may be fitted to the same sentences.
        for name, head in self.word_values.items():
            if head.fit:
                head.fit.apply(name, head, in_context, self.basic_meaning)
        if self.description is not None:
            sentences = words_of([instance["metadata"] for instance in loader.iter_instances()])
            self.description.fit(sentences, at(self.description.layer), self.basic_meaning)

    @property
    def _device(self) -> torch.device:
        return self.head.output.weight.device

    def _pieces(self, sentences: Sentences) -> tuple[list[list[int]], torch.Tensor]:
        split = word_pieces(self.encoder.model_name, list(chain(*sentences)))
        counts = torch.tensor(list(map(len, split)), device=self._device)
        return [list(chain(*words)) for words in cut(split, sentences)], counts

    def _further_outputs(self, meanings: Meanings) -> Outputs:
        return {
            k: head(meanings.contextual, meanings.basic) for k, head in self.word_values.items()
        }

    @torch.no_grad()
    def outputs_for(self, sentences: Sentences) -> Outputs:
        """Give every head's (words, outputs) numbers, for the words of the sentences in order."""
        if self.word_features is not None:
            raise ConfigurationError("a model with word_features cannot be a teacher")
        sentence, contextual = self._encode(*self._pieces(sentences))
        meanings = Meanings(sentence, contextual, self.basic_meaning(sentences))
        return {LOGITS: self._logits(meanings).unsqueeze(1)} | self._further_outputs(meanings)

    def _completed(
        self, output: dict[str, Any], reading: Reading, annotated: torch.Tensor | None
    ) -> dict[str, Any]:
        further, metadata = self._further_outputs(reading.meanings), output["metadata"]
        if self.training and annotated is not None:
            outputs = {LOGITS: reading.logits.unsqueeze(1)} | further
            loss = sum(losses.from_data(self.word_values, outputs, metadata), output["loss"])
            if self._teacher is not None:
                words = words_of(metadata)
                loss = self._teacher.mixed_loss(loss, self.word_values, outputs, words, annotated)
            output["loss"] = loss
        kept = by_sentence({f"{name}_outputs": each for name, each in further.items()}, metadata)
        return super()._completed(output, reading, annotated) | kept

    def _columns(self, output: dict[str, Any], words: Sentences) -> dict[str, Any]:
        columns = super()._columns(output, words)
        for name, head in self.word_values.items():
            if not head.training_only:
                numbers = torch.cat(output[f"{name}_outputs"]).cpu().numpy()
                columns |= head.columns(name, numbers, words)
        return columns

    def _explained(self, contextual: torch.Tensor, basic: torch.Tensor) -> dict[str, Any]:
        if self.description is None:
            return super()._explained(contextual, basic)
        alone = self.description.basic(basic).cpu().numpy()
        in_context = self.description.in_context(contextual).cpu().numpy()
        values = described(alone, in_context, self.description.own_share)
        return dict(zip(("basic", "contextual"), values, strict=True))
