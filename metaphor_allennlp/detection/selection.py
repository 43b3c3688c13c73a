"""Which words are judged: those of some parts of speech, or all but the conventional metaphors."""

from collections.abc import Collection

from metaphor_allennlp.core.errors import MetaphorError
from metaphor_allennlp.core.marks.word_classes import content_words
from metaphor_allennlp.core.text.languages import Language
from metaphor_allennlp.core.text.segmenting import Segment
from metaphor_allennlp.detection.engines.capabilities import Capabilities
from metaphor_allennlp.detection.engines.protocol import Columns
from metaphor_allennlp.detection.parts_of_speech import USUAL_PIPELINE, SpacyTagger
from metaphor_allennlp.detection.values import is_measured


class Selection:
    """Applies `--pos` and `--min-novelty`. `options` records them, for the saved marks.

    A metaphor under `min_novelty` is left unjudged, since it is no literal word either.
    """

    def __init__(
        self,
        capabilities: Capabilities,
        tags: Collection[str] | None = None,
        spacy_model: str | None = None,
        min_novelty: float | None = None,
    ) -> None:
        if min_novelty is not None and not -1 <= min_novelty <= 1:
            raise MetaphorError(f"the lowest novelty must be from -1 to 1, not {min_novelty}")
        if min_novelty is not None and not capabilities.values.get("novelty"):
            raise MetaphorError("this model gives no novelty, which --min-novelty needs; use base")
        self._capabilities, self._tags, self._min_novelty = capabilities, tags, min_novelty
        given = {"pos": sorted(tags) if tags else None, "min_novelty": min_novelty}
        self.options = {name: value for name, value in given.items() if value is not None}
        needs_spacy = tags and (spacy_model or "pos" not in capabilities.values)
        self._has_own_pipeline = bool(spacy_model)
        self._tagger = SpacyTagger(spacy_model or USUAL_PIPELINE) if needs_spacy else None

    def check(self, language: Language) -> None:
        """Raise if the model does not give, in this language, the value that selects words."""
        if self._min_novelty is not None and not is_measured(
            "novelty", language, self._capabilities
        ):
            raise MetaphorError(
                f"this model gives no novelty in {language.name}, and --min-novelty needs it"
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
        if (least := self._min_novelty) is not None:
            content = content_words(
                segment.forms, columns.get("pos") or [None] * len(reached), language
            )
            rated = zip(content, columns["novelty"], strict=True)
            fresh = [is_content and novelty >= least for is_content, novelty in rated]
            tests.append(
                [is_fresh or not mark for is_fresh, mark in zip(fresh, reached, strict=True)]
            )
        return list(map(all, zip(*tests, strict=True))) if len(tests) > 1 else segment.judged
