"""`allennlp export-model`."""

import argparse
import dataclasses
from pathlib import Path

from metaphor_allennlp.commands import session
from metaphor_allennlp.core.errors import MetaphorError
from metaphor_allennlp.core.storage import refuse_to_replace
from metaphor_allennlp.detection.engines import local_paths, model_files, packed
from metaphor_allennlp.detection.engines.fast.architecture import is_contrast_tagger
from metaphor_allennlp.shipping.packing import archives
from metaphor_allennlp.shipping.packing.exporting import exportable


def main(arguments: list[str]) -> None:
    parser = argparse.ArgumentParser(
        prog="allennlp export-model",
        description="Save a model as one file. A contrast_tagger then runs without torch.",
    )
    parser.add_argument("model", help="a run folder or an archive")
    parser.add_argument("--output-file", type=Path, default=Path(f"model{model_files.PACKED}"))
    session.add_encoder(parser)
    session.add_include_package(parser)
    args = parser.parse_args(arguments)
    if args.output_file.suffix != model_files.PACKED:
        parser.error(f"--output-file must end in {model_files.PACKED}")
    refuse_to_replace(args.output_file, model_files.files_of(args.model))
    session.start(args)
    archive = archives.load(args.model, args.encoder)
    vocab = archive.model.vocab  # Two entries are padding and unknown words, or the two labels.
    if any(vocab.get_vocab_size(name) > 2 for name in vocab.get_namespaces()):
        raise MetaphorError(f"{args.model}: has a vocabulary, so share its model.tar.gz instead")
    model = archives.pack(archive)
    if model_files.is_packed(args.model):
        model = dataclasses.replace(model, origin=packed.checksum(args.model))
    model = dataclasses.replace(model, config=local_paths.without_paths(model.config))
    model = exportable(model) if is_contrast_tagger(model.config) else model
    packed.save(model, args.output_file.expanduser())
    print(f"Saved {args.output_file}")
