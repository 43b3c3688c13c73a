"""A trained detector's predictions for the scored words of some data."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

from allennlp.common.util import lazy_groups_of
from allennlp.models import Archive
from allennlp.predictors import Predictor

from metaphor_allennlp.data.readers import SequenceReader, TargetReader
from metaphor_allennlp.evaluation.gold import Word

_BATCH = 32


def is_detector(archive: Archive) -> bool:
    ours = archive.model.default_predictor in ("metaphor_tagger", "metaphor_classifier")
    return ours and isinstance(archive.validation_dataset_reader, SequenceReader | TargetReader)


def predict_words(archive: Archive, words: Sequence[Word]) -> list[dict[str, Any]]:
    """Each word's `label` and `score`, and its `basic` and `contextual` values if it has any."""
    reader = archive.validation_dataset_reader
    by_target = isinstance(reader, TargetReader)
    runs = groupby(words, lambda word: word.id if by_target else word.sentence_number)
    units = sorted((list(unit) for _, unit in runs), key=lambda unit: len(unit[0].row.words))
    instances = (
        reader.text_to_instance(first.row.words, first.target.index, pos=first.target.pos)
        if by_target
        else reader.text_to_instance(first.row.words)
        for first, *_ in units
    )
    predictor = Predictor.from_archive(archive)
    batches = map(predictor.predict_batch_instance, lazy_groups_of(instances, _BATCH))
    predictions = (prediction for batch in batches for prediction in batch)
    found = {
        word.id: dict(_at(prediction, word.target.index))
        for unit, prediction in zip(units, predictions, strict=True)
        for word in unit
    }
    return [found[word.id] for word in words]


def _at(prediction: dict[str, Any], index: int) -> Iterator[tuple[str, Any]]:
    yield from (("label", prediction["tags"][index]), ("score", prediction["scores"][index]))
    for key in ("basic", "contextual"):
        if values := prediction.get(key):
            yield key, values[index] if isinstance(values, list) else values
