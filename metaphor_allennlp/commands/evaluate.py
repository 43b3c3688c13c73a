"""`allennlp evaluate`: AllenNLP's command, which here prints its result."""

import json
from itertools import chain
from pathlib import Path
from typing import Any

from allennlp.commands.evaluate import evaluate_from_args

from metaphor_allennlp.commands import session
from metaphor_allennlp.core.errors import MetaphorError
from metaphor_allennlp.core.storage import read_json, refuse_to_replace, write_json
from metaphor_allennlp.detection.engines import model_files
from metaphor_allennlp.experiments import configs
from metaphor_allennlp.shipping.packing.archives import encoder_overrides, opened_model
from metaphor_allennlp.shipping.packing.faults import config_faults
from metaphor_allennlp.shipping.packing.untrusted import check_weights
from metaphor_allennlp.training import prediction_lines


def main(arguments: list[str]) -> None:
    parser = session.stock_parser("evaluate")
    session.add_encoder(parser)
    args = parser.parse_args(arguments)
    if args.batch_size is not None and args.batch_size < 1:
        parser.error("--batch-size must be at least 1")
    if (given := Path(args.archive_file).expanduser()).suffix == ".th" and given.is_file():
        args.archive_file, args.weights_file = str(given.parent), str(given)  # A run's checkpoint.
    inputs = [*_named(args.input_file), *_named(args.weights_file)]
    outputs = [*_named(args.output_file), *_named(args.predictions_output_file)]
    for output in outputs:
        refuse_to_replace(Path(output), chain(inputs, model_files.files_of(args.archive_file)))
    if args.output_file and args.output_file == args.predictions_output_file:
        raise MetaphorError(f"{args.output_file}: cannot hold both the scores and the predictions")
    session.start(args)
    overrides = configs.parse_overrides(args.overrides)
    if args.weights_file:
        check_weights(Path(args.weights_file), args.weights_file)

    # AllenNLP splits its arguments at commas, but takes a JSON string whole.
    output_file = None
    if "," not in args.input_file or Path(args.input_file).exists():
        args.input_file = json.dumps(args.input_file)
        if args.auto_names == "NONE":
            output_file, args.output_file = args.output_file, None

    with opened_model(args.archive_file) as folder, config_faults(args.archive_file):
        config = read_json(folder / "config.json")
        args.overrides = encoder_overrides(config, args.encoder) | overrides
        args.overrides |= _without_sampler(config) if args.batch_size else {}
        if args.predictions_output_file and "evaluation" not in config:
            serializer = {"batch_serializer": {"type": prediction_lines.NAME}}
            args.overrides = {"evaluation": serializer} | args.overrides
        args.archive_file = folder
        metrics = evaluate_from_args(args)
    print(json.dumps(metrics, indent=2))
    if output_file:
        write_json(Path(output_file).expanduser(), metrics)


def _named(argument: str | None) -> list[str]:
    """The files that an argument may stand for."""
    return [argument, *argument.split(",")] if argument else []


def _without_sampler(config: dict[str, Any]) -> dict[str, Any]:
    """AllenNLP's loader takes a sampler or a batch size, and not both."""
    name = "validation_data_loader" if config.get("validation_data_loader") else "data_loader"
    return {f"{name}.batch_sampler": None} if "batch_sampler" in config.get(name, {}) else {}
