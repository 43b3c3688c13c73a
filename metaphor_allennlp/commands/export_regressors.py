"""`allennlp export-regressors`."""

import argparse
from pathlib import Path

from metaphor_allennlp.commands import session
from metaphor_allennlp.core.errors import MetaphorError
from metaphor_allennlp.core.lexicons import regressor_weights
from metaphor_allennlp.core.storage import refuse_to_replace
from metaphor_allennlp.detection.engines import model_files
from metaphor_allennlp.experiments.configs import pretrained_inputs
from metaphor_allennlp.models.sensorimotor_regressor import SensorimotorRegressor
from metaphor_allennlp.shipping.packing import archives


def main(arguments: list[str]) -> None:
    parser = argparse.ArgumentParser(
        prog="allennlp export-regressors",
        description="Save trained regressors as a file that a projection takes as pretrained_file.",
    )
    parser.add_argument("model", help="a run of sensorimotor.jsonnet, or its archive")
    parser.add_argument("--output-file", type=Path, default=Path("regressors.npz"))
    session.add_include_package(parser)
    args = parser.parse_args(arguments)
    refuse_to_replace(args.output_file, model_files.files_of(args.model))
    session.start(args)
    archive = archives.load(args.model)
    if not isinstance(archive.model, SensorimotorRegressor):
        raise MetaphorError(f"{args.model}: not a model of the type sensorimotor_regressor")
    arrays = {name: t.numpy() for name, t in archive.model.projection.state_dict().items()}
    trained_on = pretrained_inputs(archive.config["model"].as_dict(quiet=True))
    regressor_weights.save(arrays, args.output_file, trained_on)
    print(f"Saved {args.output_file}")
