"""`allennlp detect`."""

import argparse
import os
import sys
from dataclasses import replace
from pathlib import Path

from metaphor_allennlp.commands import marking, outputs
from metaphor_allennlp.core.errors import MetaphorError
from metaphor_allennlp.core.storage import refuse_to_replace
from metaphor_allennlp.core.text.documents import Document, read_documents
from metaphor_allennlp.core.text.folders import STANDARD_INPUT, expanded, files_among
from metaphor_allennlp.detection.engines import model_files


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="allennlp detect", description="Mark the metaphorically used words in documents."
    )
    add = parser.add_argument
    add("files", nargs="*", metavar="FILE", help="files or folders (default: standard input)")
    add("--format", choices=outputs.FORMATS, type=str.lower, help="default: by the file, or text")
    add("--output-file", type=Path, help="default: standard output")
    add("--all-words", action="store_true", help="give every word a row of the table, and a label")
    add("--explain", action="store_true", help="add each word's sensorimotor values to JSON lines")
    add("--save-text", type=Path, metavar="FOLDER", help="save the texts in which offsets count")
    marking.add_arguments(parser)
    return parser


def main(arguments: list[str]) -> None:
    parser = _parser()
    args = parser.parse_intermixed_args(arguments)
    if not args.files and sys.stdin.isatty():
        parser.error("give a file or a folder, or pipe text in")
    kind = args.format or outputs.format_of(args.output_file)
    output = outputs.Output(args.output_file, kind, args.all_words, args.pretokenized, args.explain)
    files = list(files_among(args.files or [STANDARD_INPUT]))
    documents = read_documents(
        *files, encoding=args.encoding, text_column=args.text_column, by_turn=True
    )
    refuse_to_replace(
        args.output_file,
        [*files, *expanded(args.files), args.lexicon or "", *model_files.files_of(args.model)],
    )
    if args.save_text:
        _check_text_files(args.save_text, documents, files, args.output_file)

    detector = marking.detector_from(args)
    explain = args.explain or kind == "html"
    failed: list[str] = []
    with (
        output.writer(documents, detector) as writer,
        marking.progress_bar(files, args.output_file is None and sys.stdout.isatty()) as bar,
    ):
        for each in marking.marked(detector, documents, failed, bar, explain, output.shows_values):
            if args.save_text:
                path = outputs.text_file(args.save_text, each.name)
                each = replace(each, parts=outputs.saving_text(each.parts, path))
            writer.write(each)
        writer.close()
        if failed and len(failed) == len(documents):
            sys.exit(1)  # Within the block, so that an earlier output file is kept.
    if failed:
        kind = "files" if len(files) == len(documents) else "documents"
        raise MetaphorError(f"{len(failed)} of {len(documents)} {kind} could not be read")


def _check_text_files(
    folder: Path, documents: list[Document], files: list[str], output: Path | None
) -> None:
    by_size: dict[int, list[str]] = {}  # Comparing every pair of a large folder's files takes long.
    for name in filter(os.path.isfile, map(os.path.expanduser, files)):
        by_size.setdefault(os.path.getsize(name), []).append(name)
    for path in (outputs.text_file(folder, document.name) for document in documents):
        if path.is_file():
            refuse_to_replace(path, by_size.get(path.stat().st_size, []))
        if output and path.resolve() == output.expanduser().resolve():
            raise MetaphorError(f"{path}: is the output too; save the texts elsewhere")
