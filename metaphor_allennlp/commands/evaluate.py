"""`allennlp evaluate`: AllenNLP's command, which here prints its result."""

import json
from pathlib import Path

from allennlp.commands.evaluate import evaluate_from_args

from metaphor_allennlp.commands import session
from metaphor_allennlp.experiments import configs
from metaphor_allennlp.experiments.archives import opened_model
from metaphor_allennlp.storage import write_json


def main(arguments: list[str]) -> None:
    args = session.stock_parser("evaluate").parse_args(arguments)
    session.start(args)
    args.overrides = configs.parse_overrides(args.overrides)

    # AllenNLP splits its arguments at commas, but takes a JSON string whole.
    output_file = None
    if "," not in args.input_file or Path(args.input_file).exists():
        args.input_file = json.dumps(args.input_file)
        if args.auto_names == "NONE":
            output_file, args.output_file = args.output_file, None

    with opened_model(args.archive_file) as folder, configs.blaming(args.archive_file):
        args.archive_file = folder
        metrics = evaluate_from_args(args)
    print(json.dumps(metrics, indent=2))
    if output_file:
        write_json(Path(output_file).expanduser(), metrics)
