"""Turns an engine's columns into a sentence's marks. `detect` and `predict` both do so here."""

from collections.abc import Sequence

from metaphor_allennlp.core.errors import MetaphorError
from metaphor_allennlp.core.lexicons.source_lexicon import SourceLexicon
from metaphor_allennlp.core.marks.assembling import SentenceMarks
from metaphor_allennlp.core.text.languages import Language
from metaphor_allennlp.core.text.segmenting import Segment
from metaphor_allennlp.detection.engines.capabilities import Capabilities
from metaphor_allennlp.detection.engines.protocol import Columns
from metaphor_allennlp.detection.selection import Selection
from metaphor_allennlp.detection.values import word_values


def check_threshold(threshold: float | None) -> None:
    if threshold is not None and not 0 < threshold <= 1:
        raise MetaphorError(f"the threshold must be above 0 and at most 1, not {threshold}")


class Marker:
    """Applies one annotation scheme and its threshold. The defaults are the model's own."""

    def __init__(
        self,
        capabilities: Capabilities,
        scheme: str | None = None,
        threshold: float | None = None,
        selection: Selection | None = None,
        lexicon: SourceLexicon | None = None,
    ) -> None:
        check_threshold(threshold)
        default, *others = schemes = capabilities.schemes
        self.scheme = default if scheme is None else scheme
        if self.scheme not in schemes:
            raise MetaphorError(f"this model has no scheme {scheme!r}; it has {', '.join(schemes)}")
        self.threshold: float = threshold or schemes[self.scheme]
        self.selection = selection or Selection(capabilities)
        self._capabilities, self._lexicon = capabilities, lexicon
        self._score_columns = {default: "scores"} | {name: f"{name}_scores" for name in others}
        self.score_column = self._score_columns[self.scheme]

    def __call__(
        self,
        segment: Segment,
        language: Language,
        columns: Columns,
        with_values: bool = True,
        tags: Sequence[int] | None = None,
    ) -> SentenceMarks:
        """Mark a sentence. `tags` replace the threshold, for a model that decides, like a CRF."""
        if not segment.forms:
            return SentenceMarks(segment.start, segment.text)
        scores = columns[self.score_column]
        reached = list(map(bool, tags)) if tags else [score >= self.threshold for score in scores]
        judged = self.selection.judged(segment, language, columns, reached)
        marks = [mark and is_judged for mark, is_judged in zip(reached, judged, strict=True)]
        kept = [s if is_judged else None for s, is_judged in zip(scores, judged, strict=True)]
        sentence = SentenceMarks(
            segment.start, segment.text, segment.offsets, kept, marks, segment.judged
        )
        if not with_values:
            return sentence
        others = {k: v for k, v in columns.items() if k not in self._score_columns.values()}
        values, spans = word_values(
            segment, language, others, marks, self._capabilities, self._lexicon
        )
        return sentence._replace(values=values, spans=spans)
