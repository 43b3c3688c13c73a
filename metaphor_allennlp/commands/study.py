"""`allennlp study`."""

import argparse
from dataclasses import fields
from pathlib import Path

from metaphor_allennlp.commands import marking
from metaphor_allennlp.core.errors import MetaphorError
from metaphor_allennlp.core.safe_text import one_line
from metaphor_allennlp.study.inputs.named_corpora import NAMES
from metaphor_allennlp.study.names import counted
from metaphor_allennlp.study.outputs.folder import PAGE, held_back
from metaphor_allennlp.study.running import run_study
from metaphor_allennlp.study.settings import SOURCE_LEVELS, Settings


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="allennlp study", description="Compare the metaphors in groups of texts."
    )
    add, named = parser.add_argument, ", ".join(NAMES)
    add(
        "paths",
        nargs="+",
        metavar="PATH",
        help=f"files, folders, saved marks, an earlier study's folder, or one of {named}",
    )
    add(
        "-s", "--serialization-dir", required=True, metavar="DIR", help="the folder for the results"
    )
    add("--group-by", metavar="folder|COLUMN", help="what makes a group (default: there is one)")
    add("--metadata", metavar="FILE", help="a table with a column `file`, and a row for each file")
    add(
        "--unit",
        metavar="text|COLUMN",
        help="what is independent (default: a column author, speaker or user, or else each text)",
    )
    add("--time", metavar="COLUMN", help="a column of years or dates, for trends")
    add(
        "--reference",
        metavar="NAME|PATH",
        help=f"texts to compare with: a folder, or one of {named}",
    )
    add(
        "--topic",
        action="append",
        dest="topics",
        metavar="NAME=WORD,WORD",
        help="a target of your own, and the topic words or target domains in it; may be repeated",
    )
    add(
        "--source",
        action="append",
        dest="sources",
        metavar="NAME=FAMILY,DOMAIN",
        help="a source of your own, and the families or finer domains in it; may be repeated",
    )
    add("--source-level", choices=SOURCE_LEVELS, help="what mappings count (default: family)")
    add(
        "--min-mapping-score",
        type=float,
        metavar="X",
        help="how sure the model must be, 0 to 1, for a mapping to count a metaphor (default: 0.4)",
    )
    add("--count-copies", action="store_true", help="let repeated passages all count in tests")
    add("--codebook", metavar="FILE", help="a table of your own sources, targets and categories")
    add("--checked", action="append", metavar="FILE", help="a table of labels; may be repeated")
    add("--sample-size", type=int, metavar="N", help="words a group (default: 200)")
    add("--seed", type=int, help="of the sample and of the shuffles (default: 13)")
    add("--explain", action="store_true", help="show words' sensorimotor values on the page")
    add(
        "--forget",
        action="append",
        default=[],
        metavar="OPTION",
        help="drop an option of the study that is the input, such as group-by; may be repeated",
    )
    add(
        "--export",
        action="store_true",
        help="write every table, and the page, for a large study too",
    )
    marking.add_arguments(parser)
    # What is not named must be told from a default, since an earlier study's own setting stays.
    parser.set_defaults(
        model=None, precision=None, explain=None, count_copies=None, pretokenized=None
    )
    return parser


def main(arguments: list[str]) -> None:
    args = _parser().parse_intermixed_args(arguments)
    folder = Path(args.serialization_dir).expanduser()
    options = {each.name: getattr(args, each.name) for each in fields(Settings)}
    with marking.progress_bar([]) as bar:

        def progress(done: int, total: int) -> None:
            if total != bar.total:
                bar.reset(total)
            bar.update(done - bar.n)

        workers = marking.workers_from(args)
        study = run_study(
            args.paths,
            folder=folder,
            device=args.device,
            scheduler=workers,
            progress=progress,
            forget=args.forget,
            export=args.export,
            **options,
        )
    print(study, end="\n\n")
    if not args.export and (names := held_back(study)):
        print(f"This study is large, so {', '.join(names)} are written only with --export.")
        print(one_line(f"To read the metaphors, run: allennlp serve {folder}"))
    else:
        where = f"open {folder / PAGE} or run: allennlp serve {folder}"
        print(one_line(f"To read the metaphors, {where}"))
    if not study.decisions:
        print(
            one_line(f"For corrected rates, fill in {study.sample_file}, and give it to --checked.")
        )
    if unread := sum(each["kind"] == "unread" for each in study.left_out):
        raise MetaphorError(f"{counted(unread, 'text')} could not be read")
