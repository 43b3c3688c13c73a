"""`allennlp detect`."""

import argparse
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TextIO

from tqdm import tqdm

from metaphor_allennlp.detection import writers
from metaphor_allennlp.detection.documents import STANDARD_INPUT, find_documents, read_document
from metaphor_allennlp.detection.report import HtmlWriter
from metaphor_allennlp.errors import MetaphorError, describe
from metaphor_allennlp.storage import refuse_to_replace, written_whole

_FORMATS = ("text", "jsonl", "csv", "html")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="allennlp detect", description="Mark the metaphorically used words in plain text."
    )
    add = parser.add_argument
    add("files", nargs="*", metavar="FILE", help="files or folders (default: standard input)")
    add("--model", default="base", help="small, base (the default), large, a run folder or a file")
    add("--format", choices=_FORMATS, type=str.lower, help="default: by the output file, or text")
    add("--output-file", type=Path, help="default: standard output")
    add("--threshold", type=float, help="the lowest score that is marked (default: the model's)")
    add("--pos", help="mark only these parts of speech, such as VERB,NOUN")
    add("--spacy-model", default="en_core_web_sm", help="the spaCy pipeline for --pos")
    add("--encoder", help="a folder that holds a copy of the model's encoder")
    add("--pretokenized", action="store_true", help="read one sentence a line, split at spaces")
    add("--device", default="cpu", help="cpu, cuda, or a GPU such as cuda:1 (default: cpu)")
    add(
        "--precision",
        default="auto",
        type=str.lower,
        help="float32, bfloat16, or auto for the fastest that this machine has (default: auto)",
    )
    add("--scheduler", help="the address of a Dask scheduler (default: run here)")
    add("--include-package", action="append", default=[], help="a package of your own parts")
    return parser


def main(arguments: list[str]) -> None:
    parser = _parser()
    args = parser.parse_intermixed_args(arguments)
    if not args.files and sys.stdin.isatty():
        parser.error("give a file or a folder, or pipe text in")
    names = find_documents(args.files or [STANDARD_INPUT])
    refuse_to_replace(args.output_file, names)

    # These take seconds to import, which a mistake above need not wait for.
    from metaphor_allennlp.detection.detector import Detector
    from metaphor_allennlp.detection.tagger import Source
    from metaphor_allennlp.experiments.workers import Workers

    source = Source(args.model, args.encoder, args.device, args.precision)
    prepare = partial(_start_allennlp, args)
    detector = Detector(
        source, args.threshold, args.pos, args.spacy_model, args.pretokenized, prepare
    )
    workers = Workers(args.scheduler, prepare)

    failed: list[str] = []
    documents = ((name, _chunks(name, failed)) for name in names)
    with (
        _opened(args.output_file) as output,
        tqdm(
            total=_size(names),
            unit=" characters",
            unit_scale=True,
            leave=False,
            disable=output.isatty() or None,
        ) as bar,
    ):
        writer = _writer(args, output, detector.threshold, several=len(names) > 1)
        begun = False
        explain = isinstance(writer, HtmlWriter)
        for name, sentence in detector._mark_documents(documents, workers, explain):
            if not begun and (sentence or name not in failed):
                writer.begin_document("standard input" if name == STANDARD_INPUT else name)
                begun = True
            if sentence:
                writer.write(sentence)
                bar.update(len(sentence.text))
            elif begun:
                writer.end_document()
                begun = False
        writer.close()
        if len(failed) == len(names):
            sys.exit(1)  # Within the block, so that an earlier output file is kept.
    if failed:
        raise MetaphorError(f"{len(failed)} of {len(names)} files could not be read")


def _start_allennlp(args: argparse.Namespace) -> None:
    from metaphor_allennlp.commands import session

    session.start(args)


def _chunks(name: str, failed: list[str]) -> Iterator[str]:
    try:
        yield from read_document(name)
    except (MetaphorError, OSError) as error:
        tqdm.write(f"error: {describe(error)}", sys.stderr)
        failed.append(name)


def _size(names: list[str]) -> int | None:
    """Bytes stand in for characters, which is near enough for a progress bar."""
    if any(name == STANDARD_INPUT or name.endswith(".gz") for name in names):
        return None
    return sum(os.path.getsize(name) for name in names if os.path.isfile(name))


@contextmanager
def _opened(path: Path | None) -> Iterator[TextIO]:
    if path is None:
        sys.stdout.reconfigure(encoding="utf-8", errors="replace", newline="")  # type: ignore[union-attr]
        yield sys.stdout
        return
    # Without a byte-order mark, Excel does not take a CSV file for UTF-8.
    encoding = "utf-8-sig" if path.suffix.lower() == ".csv" else "utf-8"
    with (
        written_whole(path.expanduser()) as whole,
        whole.open("w", encoding=encoding, errors="replace", newline="") as file,
    ):
        yield file


def _writer(
    args: argparse.Namespace, output: TextIO, threshold: float, several: bool
) -> writers.Writer:
    match args.format or (args.output_file and args.output_file.suffix.lower().lstrip(".")):
        case "html":
            return HtmlWriter(output, Path(args.model).name, threshold)
        case "csv":
            return writers.CsvWriter(output)
        case "jsonl":
            return writers.JsonLinesWriter(output, blank_lines=args.pretokenized)
    colour = output.isatty() and not os.environ.get("NO_COLOR")
    return writers.TextWriter(output, several, colour)
