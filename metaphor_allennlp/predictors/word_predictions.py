"""A trained detector's predictions for the scored words of some data."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, starmap
from typing import Any

from allennlp.common.util import lazy_groups_of
from allennlp.models import Archive
from allennlp.predictors import Predictor

from metaphor_allennlp.core.evaluation.gold import Word
from metaphor_allennlp.data.dataset_readers.sequence import SequenceReader
from metaphor_allennlp.data.dataset_readers.target import TargetReader

_BATCH = 32


def is_detector(archive: Archive) -> bool:
    ours = archive.model.default_predictor in ("metaphor_tagger", "metaphor_classifier")
    return ours and isinstance(archive.validation_dataset_reader, SequenceReader | TargetReader)


def predict_words(archive: Archive, words: Sequence[Word]) -> list[dict[str, Any]]:
    """Predict each word's `label` and `score`, and any `basic` and `contextual` values.

    An input that several words share is run once, even if they come from different data sets.
    """
    reader = archive.validation_dataset_reader
    sharing: dict[Any, list[int]] = defaultdict(list)
    for place, word in enumerate(words):
        target = (word.target.index, None, word.target.pos)
        sharing[word.row.words, *(target if isinstance(reader, TargetReader) else ())].append(place)
    inputs = sorted(sharing, key=lambda arguments: len(arguments[0]))
    instances = starmap(reader.text_to_instance, inputs)
    predictor = Predictor.from_archive(archive)
    batches = map(predictor.predict_batch_instance, lazy_groups_of(instances, _BATCH))
    found = {
        place: dict(_at(prediction, words[place].target.index))
        for arguments, prediction in zip(inputs, chain.from_iterable(batches), strict=True)
        for place in sharing[arguments]
    }
    return [found[place] for place in range(len(words))]


def _at(prediction: dict[str, Any], index: int) -> Iterator[tuple[str, Any]]:
    yield from (("label", prediction["tags"][index]), ("score", prediction["scores"][index]))
    for key in ("basic", "contextual"):
        if values := prediction.get(key):
            yield key, values[index] if isinstance(values, list) else values
