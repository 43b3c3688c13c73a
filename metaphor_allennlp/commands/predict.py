"""`allennlp predict`: AllenNLP's command, with one line of output for each line of input."""

import argparse
import sys
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

from allennlp.commands.predict import _get_predictor
from allennlp.common import JsonDict
from allennlp.common.params import with_overrides
from allennlp.common.util import lazy_groups_of
from allennlp.data import Instance
from allennlp.predictors import Predictor

from metaphor_allennlp.commands import marking, session
from metaphor_allennlp.core.corpora import rows
from metaphor_allennlp.core.corpora.named import read_sentences
from metaphor_allennlp.core.errors import MetaphorError, error_at
from metaphor_allennlp.core.labels.sentence import merge_targets
from metaphor_allennlp.core.storage import read_json, refuse_to_replace, written_whole
from metaphor_allennlp.core.text.decoding import read_stream, read_text
from metaphor_allennlp.core.text.identifying import SAMPLE
from metaphor_allennlp.core.text.json_records import json_object
from metaphor_allennlp.core.text.languages import Language
from metaphor_allennlp.detection.engines import model_files
from metaphor_allennlp.detection.engines.capabilities import Capabilities, capabilities_of
from metaphor_allennlp.detection.language_choice import LanguageChoice
from metaphor_allennlp.detection.loading import identity
from metaphor_allennlp.experiments import configs
from metaphor_allennlp.predictors.predictors import (
    ClassifierPredictor,
    MetaphorPredictor,
    empty_prediction,
)
from metaphor_allennlp.shipping.packing.archives import encoder_overrides, opened_model
from metaphor_allennlp.shipping.packing.faults import config_faults

Records = list[JsonDict | None]  # None stands for a blank line.


def main(arguments: list[str]) -> None:
    parser = session.stock_parser("predict")
    session.add_encoder(parser)
    marking.add_language_and_scheme(parser)
    args = parser.parse_args(arguments)
    if args.silent and not args.output_file:
        parser.error("--silent needs --output-file, or there would be no output")
    if args.batch_size < 1:
        parser.error("--batch-size must be at least 1")
    inputs = [args.input_file, args.weights_file or "", *model_files.files_of(args.archive_file)]
    refuse_to_replace(args.output_file and Path(args.output_file), inputs)
    session.start(args)
    overrides = configs.parse_overrides(args.overrides)
    about: JsonDict = {"model": identity(args.weights_file or args.archive_file)}
    with opened_model(args.archive_file) as folder, config_faults(args.archive_file):
        config = read_json(folder / "config.json")
        args.overrides = encoder_overrides(config, args.encoder) | overrides
        args.archive_file = folder
        predictor = _get_predictor(args)

    source = "standard input" if args.input_file == "-" else args.input_file
    if args.use_dataset_reader:
        records: Records = []
    elif args.input_file == "-" or Path(args.input_file).expanduser().exists():
        records = _records(args.input_file, source)
    else:
        records = _named_data(args.input_file, isinstance(predictor, ClassifierPredictor))
    ours = isinstance(predictor, MetaphorPredictor)
    if ours:
        capabilities = capabilities_of(with_overrides(config, args.overrides))
        language = _language(capabilities, args.language, records, source)
        predictor.configure(capabilities, language, args.scheme)
        about |= {"language": language.code, "scheme": predictor.marker.scheme}
    elif args.language or args.scheme:
        raise MetaphorError("--language and --scheme are for models that find metaphors")

    with ExitStack() as stack:
        outputs = [] if args.silent else [sys.stdout]
        if args.output_file:
            partial = stack.enter_context(written_whole(Path(args.output_file).expanduser()))
            outputs.append(stack.enter_context(partial.open("w", encoding="utf-8")))
        for batch in lazy_groups_of(_instances(predictor, args, records, source), args.batch_size):
            filled = [instance for instance in batch if instance is not None]
            results = iter(predictor.predict_batch_instance(filled) if filled else [])
            for instance in batch:
                found = empty_prediction() if instance is None else next(results)
                line = predictor.dump_line((predictor.described(found) if ours else found) | about)
                for output in outputs:
                    output.write(line)


def _records(name: str, source: str) -> Records:
    """Every line is parsed first, so a broken one is found before any time is spent."""
    piped = name == "-"
    text = read_stream(sys.stdin.buffer, source) if piped else read_text(Path(name).expanduser())
    lines = text.rstrip().split("\n") if text.strip() else []
    return [
        json_object(line, source, number) if line.strip() else None
        for number, line in enumerate(lines, 1)
    ]


def _named_data(name: str, per_target: bool) -> Records:
    """A line of input for each sentence of a named data set, or for each of its targets."""
    sentences = read_sentences(name)
    if not per_target:
        return [{"words": list(sentence.words)} for sentence in merge_targets(sentences)]
    return [
        {"words": list(sentence.words), "target_index": target.index, "pos": target.pos}
        for sentence in sentences
        for target in sentence.targets
    ]


def _language(
    capabilities: Capabilities, code: str | None, records: Records, source: str
) -> Language:
    """The file is one document."""
    sentences = [rows.cell(record, "sentence") or "" for record in records if record]
    texts = (" ".join(map(str, s)) if isinstance(s, list) else str(s) for s in sentences[:SAMPLE])
    is_split = not any(isinstance(sentence, str) for sentence in sentences)
    return LanguageChoice(capabilities, code, word_rules=not is_split).choose(
        " ".join(texts), source
    )


def _instances(
    predictor: Predictor, args: argparse.Namespace, records: Records, source: str
) -> Iterator[Instance | None]:
    if args.use_dataset_reader:
        task = {"force_task": args.multitask_head} if args.multitask_head else {}
        yield from predictor._dataset_reader.read(args.input_file, **task)
    for number, record in enumerate(records, 1):
        try:
            yield None if record is None else predictor._json_to_instance(record)
        except MetaphorError as error:
            raise error_at(source, number, str(error)) from error
