"""The numbers that a sequence tagger's heads give for the words that are scored."""

from collections.abc import Sequence
from typing import Any

import numpy
from allennlp.common.util import lazy_groups_of

from metaphor_allennlp.core.evaluation.gold import Word
from metaphor_allennlp.core.text.normalising import without_mojibake
from metaphor_allennlp.detection.engines.fast.engine import FastEngine
from metaphor_allennlp.detection.engines.head_decoding import LOGITS
from metaphor_allennlp.detection.engines.packed import Arrays
from metaphor_allennlp.detection.engines.pieces import stretches

_BATCH = 256


class HeadOutputs:
    """From the `engine`, if there is one and it has the head, and else from the model on torch.

    A sentence that several data sets hold is run once.
    """

    def __init__(self, model: Any, engine: FastEngine | None) -> None:
        self._model, self._engine = model, engine
        self._known: dict[tuple[str, ...], Arrays] = {}

    def __call__(self, name: str, words: Sequence[Word]) -> numpy.ndarray:
        """A row for each word, whether or not the model would show it."""
        found = self.of_sentences([word.row.words for word in words], name)
        return numpy.stack([e[name][w.target.index] for e, w in zip(found, words, strict=True)])

    def of_sentences(self, wanted: Sequence[tuple[str, ...]], name: str = LOGITS) -> list[Arrays]:
        """Give each sentence's outputs, by head. The head `name` is among them."""
        hidden = name in self._model.word_values and self._model.word_values[name].training_only
        score = self._engine.outputs if self._engine and not hidden else self._on_torch
        sentences = sorted(set(wanted), key=lambda s: (len(s), s))
        new = [each for each in sentences if name not in self._known.get(each, ())]
        for batch in lazy_groups_of(new, _BATCH):
            outputs = score(batch)
            for sentence, rows in zip(batch, stretches(batch), strict=True):
                self._known[sentence] = {key: each[rows] for key, each in outputs.items()}
        return [self._known[sentence] for sentence in wanted]

    def _on_torch(self, sentences: Sequence[Sequence[str]]) -> Arrays:
        mended = [list(map(without_mojibake, each)) for each in sentences]
        return {k: each.cpu().numpy() for k, each in self._model.eval().outputs_for(mended).items()}
