"""What the commands that mark documents share: their options, and the run over the inputs."""

import argparse
import os
import sys
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from pathlib import Path

from tqdm import tqdm

from metaphor_allennlp.core.errors import describe
from metaphor_allennlp.core.marks.document import DocumentStream, MarkedDocument
from metaphor_allennlp.core.text.documents import Document
from metaphor_allennlp.core.workers import Workers
from metaphor_allennlp.detection import loading
from metaphor_allennlp.detection.detector import Detector
from metaphor_allennlp.detection.engines import model_files


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """The options for the input and the model. The command adds the files themselves."""
    add = parser.add_argument
    shipped = ", ".join(model_files.SHIPPED)
    add("--model", default="base", help=f"{shipped}, a run folder or a file (default: base)")
    add("--text-column", metavar="NAME", help="read a table, with a document in each row")
    add("--encoding", help="of the input, such as cp1251 (default: UTF-8, UTF-16 or Windows-1252)")
    add_language_and_scheme(parser)
    add("--threshold", type=float, help="the lowest score that is marked (default: the model's)")
    add("--min-novelty", type=float, metavar="X", help="mark only metaphors this novel, -1 to 1")
    add(
        "--min-salience",
        type=float,
        metavar="X",
        help="the salience, 0 to 1, from which detect marks a metaphor, and from which a study's "
        "mappings count it (default: every mark in detect, and 0.5 in a study)",
    )
    add("--pos", help="mark only these parts of speech, such as VERB,NOUN")
    add("--spacy-model", help="a spaCy pipeline for --pos (default: the model's own tags)")
    add("--lexicon", metavar="FILE", help="a table whose rows replace those of the source lexicon")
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


def add_language_and_scheme(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--language", metavar="CODE", help="of the input, such as es (default: found in each file)")
    add("--scheme", metavar="NAME", help="the annotation scheme, if the model has several")


def detector_from(args: argparse.Namespace) -> Detector:
    return loading.detector(
        loading.Source(args.model, args.encoder, args.device, args.precision),
        threshold=args.threshold,
        pos=args.pos,
        spacy_model=args.spacy_model,
        min_novelty=args.min_novelty,
        min_salience=args.min_salience,
        pretokenized=args.pretokenized,
        language=args.language,
        scheme=args.scheme,
        lexicon=args.lexicon,
        workers=workers_from(args),
    )


def workers_from(args: argparse.Namespace) -> Workers:
    return Workers(args.scheduler, partial(_start_allennlp, args))


def _start_allennlp(args: argparse.Namespace) -> None:
    from metaphor_allennlp.commands import session

    session.start(args)


def marked(
    detector: Detector,
    documents: Iterable[Document],
    failed: list[str],
    bar: tqdm,
    explain: bool,
    values: bool = True,
) -> Iterator[DocumentStream]:
    """A document that fails gets a message, and its name is added to `failed`. It is left out,
    unless a part of it was read."""

    def report(document: Document, error: Exception) -> None:
        tqdm.write(f"error: {describe(error)}", sys.stderr)
        failed.append(document.name)

    for document in detector.stream(documents, explain, values, report):
        parts = _counted(document.parts, bar)
        first = list(islice(parts, 1))
        if first or document.name not in failed:
            yield replace(document, parts=chain(first, parts))


def progress_bar(files: list[str], hidden: bool = False) -> tqdm:
    """In plain text, bytes stand in for characters, which is near enough."""
    plain = all(os.path.isfile(n) and Path(n).suffix.lower() in ("", ".txt") for n in files)
    total = sum(map(os.path.getsize, files)) if plain else None
    return tqdm(
        total=total, unit=" characters", unit_scale=True, leave=False, disable=hidden or None
    )


def _counted(parts: Iterable[MarkedDocument], bar: tqdm) -> Iterator[MarkedDocument]:
    for part in parts:
        bar.update(len(part.text))
        yield part
