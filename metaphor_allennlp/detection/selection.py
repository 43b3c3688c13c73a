"""Which words are judged: those of some parts of speech, or all but the conventional metaphors."""

from collections.abc import Collection
from typing import Any

from metaphor_allennlp.core.errors import MetaphorError
from metaphor_allennlp.core.marks.columns import column_named
from metaphor_allennlp.core.marks.word_classes import content_words
from metaphor_allennlp.core.text.languages import Language
from metaphor_allennlp.core.text.segmenting import Segment
from metaphor_allennlp.detection.engines.capabilities import Capabilities
from metaphor_allennlp.detection.engines.protocol import Columns
from metaphor_allennlp.detection.parts_of_speech import USUAL_PIPELINE, SpacyTagger
from metaphor_allennlp.detection.values import is_measured


def check_levels(**levels: float | None) -> None:
    """Refuse a lowest value that is outside the scale of its column."""
    for name, level in levels.items():
        low, high = column_named(name).limits
        if level is not None and not low <= level <= high:
            name = name.replace("_", " ")
            raise MetaphorError(f"the lowest {name} must be from {low} to {high}, not {level}")


class Selection:
    """Applies `--pos`, and the `levels` of `--min-novelty` and `--min-salience`.

    A metaphor under a level is left unjudged, since it is no literal word either. `options` records
    the selection, for the saved marks.
    """

    def __init__(
        self,
        capabilities: Capabilities,
        tags: Collection[str] | None = None,
        spacy_model: str | None = None,
        **levels: float | None,
    ) -> None:
        check_levels(**levels)
        self._levels = {name: level for name, level in levels.items() if level is not None}
        for name in self._levels:
            if not capabilities.values.get(name):
                raise MetaphorError(
                    f"this model gives no {name}, which --min-{name} needs; use base"
                )
        self._capabilities, self._tags = capabilities, tags
        self.options: dict[str, Any] = {"pos": sorted(tags)} if tags else {}
        self.options |= {f"min_{name}": level for name, level in self._levels.items()}
        needs_spacy = tags and (spacy_model or "pos" not in capabilities.values)
        self._has_own_pipeline = bool(spacy_model)
        self._tagger = SpacyTagger(spacy_model or USUAL_PIPELINE) if needs_spacy else None

    def check(self, language: Language) -> None:
        """Raise if the model does not give, in this language, the value that selects words."""
        for name in self._levels:
            if not is_measured(name, language, self._capabilities):
                raise MetaphorError(
                    f"this model gives no {name} in {language.name}, and --min-{name} needs it"
                )
        if (
            not self._tags
            or self._has_own_pipeline
            or language.code not in self._capabilities.languages
        ):
            return
        if not (
            language.is_english
            if self._tagger
            else is_measured("pos", language, self._capabilities)
        ):
            raise MetaphorError(
                f"this model gives no parts of speech in {language.name}; for --pos, give a "
                "pipeline of that language as --spacy-model"
            )

    def judged(
        self, segment: Segment, language: Language, columns: Columns, reached: list[bool]
    ) -> list[bool]:
        """Flag the words that are judged. `reached` flags those that score enough for a mark."""
        tests = [segment.judged]
        if self._tags:
            tags = self._tagger(segment.forms) if self._tagger else columns["pos"]
            tests.append([tag in self._tags for tag in tags])
        for name, least in self._levels.items():
            content = content_words(
                segment.forms, columns.get("pos") or [None] * len(reached), language
            )
            rated = zip(content, columns[name], strict=True)
            kept = [is_content and value >= least for is_content, value in rated]
            tests.append([is_kept or not mark for is_kept, mark in zip(kept, reached, strict=True)])
        return list(map(all, zip(*tests, strict=True))) if len(tests) > 1 else segment.judged
