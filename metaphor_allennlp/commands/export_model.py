"""`allennlp export-model`."""

import argparse
from pathlib import Path

from allennlp.models import load_archive

from metaphor_allennlp import model_files
from metaphor_allennlp.commands import session
from metaphor_allennlp.errors import MetaphorError
from metaphor_allennlp.experiments import configs
from metaphor_allennlp.experiments.archives import opened_model
from metaphor_allennlp.models import packed
from metaphor_allennlp.models.contrast_tagger import ContrastTagger


def main(arguments: list[str]) -> None:
    parser = argparse.ArgumentParser(
        prog="allennlp export-model",
        description="Save a one-pass tagger as one small file, as the shipped model is saved.",
    )
    parser.add_argument("model", help="a run folder or an archive")
    parser.add_argument("--output-file", type=Path, default=Path(f"model{model_files.PACKED}"))
    session.add_include_package(parser)
    args = parser.parse_args(arguments)
    if args.output_file.suffix != model_files.PACKED:
        parser.error(f"--output-file must end in {model_files.PACKED}")
    session.start(args)
    with opened_model(args.model) as folder, configs.blaming(args.model):
        archive = load_archive(folder)
    if not isinstance(archive.model, ContrastTagger):
        raise MetaphorError(f"{args.model}: not a model of the type contrast_tagger")
    packed.save(archive.model, archive.config.as_dict(quiet=True), args.output_file)
    print(f"Saved {args.output_file}")
