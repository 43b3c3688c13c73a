"""The numbers that a sequence tagger's heads give for the words that are scored."""

from collections.abc import Callable, Sequence

import numpy
from allennlp.common.util import lazy_groups_of
from allennlp.models import Archive

from metaphor_allennlp.core.evaluation.gold import Word
from metaphor_allennlp.core.labels.sentence import Sentence, Target
from metaphor_allennlp.core.text.languages import language_named
from metaphor_allennlp.core.text.normalising import without_mojibake
from metaphor_allennlp.core.text.segmenting import join_words
from metaphor_allennlp.detection.engines.capabilities import capabilities_of
from metaphor_allennlp.detection.engines.fast.engine import FastEngine
from metaphor_allennlp.detection.engines.head_decoding import LOGITS, Columns, sigmoid
from metaphor_allennlp.detection.engines.packed import Arrays
from metaphor_allennlp.detection.engines.pieces import stretches
from metaphor_allennlp.detection.values import word_values

_BATCH = 256


class HeadOutputs:
    """Runs a tagger for scoring: on the `engine` if there is one with the head, and else on torch.

    A sentence that several data sets hold is run once.
    """

    def __init__(self, archive: Archive, engine: FastEngine | None) -> None:
        self.archive, self._model, self._engine = archive, archive.model, engine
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

    def described(
        self, rows: Sequence[Sentence], is_marked: Callable[[Target], bool] | None = None
    ) -> list[Columns]:
        """Give each row's values as `detect` would, with its `marks` and its expressions' `spans`.

        `is_marked` decides the marks of the row's targets, in place of the model.
        """
        capabilities = capabilities_of(self.archive.config.as_dict(quiet=True))
        threshold, language = next(iter(capabilities.schemes.values())), language_named()
        described = []
        for row, numbers in zip(rows, self.of_sentences([row.words for row in rows]), strict=True):
            columns: Columns = {}
            for name, head in self._model.word_values.items():
                if not head.training_only:
                    columns |= head.columns(name, numbers[name], [row.words])
            marks = (sigmoid(numbers[LOGITS][:, 0]) >= threshold).tolist()
            if is_marked:
                for target in row.targets:
                    marks[target.index] = is_marked(target)
            segment = join_words(list(row.words), language)
            values, spans = word_values(segment, language, columns, marks, capabilities)
            described.append(values | {"marks": marks, "spans": spans["expression"]})
        return described

    def _on_torch(self, sentences: Sequence[Sequence[str]]) -> Arrays:
        mended = [list(map(without_mojibake, each)) for each in sentences]
        return {k: each.cpu().numpy() for k, each in self._model.eval().outputs_for(mended).items()}
