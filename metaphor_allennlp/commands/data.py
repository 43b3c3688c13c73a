"""`allennlp data`."""

import argparse
from pathlib import Path

from metaphor_allennlp.core.corpora import downloads
from metaphor_allennlp.core.corpora.catalogue import CATALOGUE, CORPORA
from metaphor_allennlp.core.corpora.named import FOLDED
from metaphor_allennlp.core.errors import MetaphorError
from metaphor_allennlp.core.evaluation.export import export
from metaphor_allennlp.core.evaluation.tables import TABLE_SUFFIXES
from metaphor_allennlp.core.storage import refuse_to_replace


def main(arguments: list[str]) -> None:
    if arguments[:1] == ["export"]:
        _export(arguments[1:])
        return
    parser = argparse.ArgumentParser(
        prog="allennlp data",
        epilog="`allennlp data export DATA --output-file FILE` saves sentences and labels.",
        description="Named data is looked for in $METAPHOR_DATA, then in the cache, and is "
        "downloaded if it is in neither.",
    )
    parser.add_argument("action", nargs="?", choices=("list", "fetch", "verify"), default="list")
    parser.add_argument("names", nargs="*", metavar="NAME", help="list and verify default to all")
    args = parser.parse_args(arguments)
    names = [name.lower().partition("/")[0] for name in args.names]
    for name in names:
        if name not in CATALOGUE:
            raise MetaphorError(f"{name}: no such data name; choose from {', '.join(CATALOGUE)}")
    if args.action == "verify":
        _verify(names)
    elif args.action == "fetch" and not names:
        parser.error(f"say what to fetch: {', '.join(CATALOGUE)}")
    else:
        for name in names or CATALOGUE:
            for file in CATALOGUE[name].files if args.action == "fetch" else ():
                downloads.fetch(file)
            print(_describe(name))


def _export(arguments: list[str]) -> None:
    parser = argparse.ArgumentParser(
        prog="allennlp data export", description="Save the sentences and labels of a data set."
    )
    parser.add_argument("data", help="a data name, such as vua20/test, or a labelled file")
    parser.add_argument(
        "--output-file",
        type=Path,
        required=True,
        help=".jsonl has a line for each sentence, .csv and .tsv a row for each labelled word, "
        "and .txt the sentences alone",
    )
    args = parser.parse_args(arguments)
    refuse_to_replace(args.output_file, [args.data])
    count = export(args.data, args.output_file.expanduser())
    unit = "words" if args.output_file.suffix.lower() in TABLE_SUFFIXES else "sentences"
    print(f"Saved {count:,} {unit} in {args.output_file}")
    entry = CATALOGUE.get(args.data.lower().partition("/")[0])
    if entry and not Path(args.data).is_file():
        print(f"  credit: {entry.credit}\n  terms:  {entry.terms}")


def _describe(name: str) -> str:
    entry = CATALOGUE[name]
    present = [downloads.find(file) is not None for file in entry.files]
    state = "present" if all(present) else "partly present" if any(present) else "not fetched"
    lines = [f"{name} ({state}): {entry.about}"]
    if name in FOLDED:
        default = ", sample/train|dev|test" if name == "sample" else ""
        lines.append(f"  names:  {name}, {name}/fold0..9/train|dev|test{default}")
    elif name in CORPORA:
        lines.append(f"  names:  {name}/{'|'.join(entry.parts)}")
    return "\n".join([*lines, f"  credit: {entry.credit}", f"  terms:  {entry.terms}"])


def _verify(names: list[str]) -> None:
    """A file that is absent is a failure only if its set was asked for by name."""
    failed = 0
    for file in dict.fromkeys(f for name in names or CATALOGUE for f in CATALOGUE[name].files):
        if downloads.find(file) is None:
            print(f"absent  {file}")
            failed += bool(names)
            continue
        try:
            print(f"ok      {downloads.fetch(file)}")
        except MetaphorError as error:
            print(f"FAILED  {error}")
            failed += 1
    if failed:
        raise MetaphorError(f"{failed} of the files could not be verified")
