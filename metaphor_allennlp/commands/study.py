"""`allennlp study`."""

import argparse
from dataclasses import replace
from pathlib import Path
from typing import Any

from metaphor_allennlp import __version__
from metaphor_allennlp.commands import marking
from metaphor_allennlp.common.errors import MetaphorError, warn
from metaphor_allennlp.common.safe_text import one_line
from metaphor_allennlp.detection.word_table import WordTable, table_of
from metaphor_allennlp.engines import model_files
from metaphor_allennlp.study import inputs, metadata, results
from metaphor_allennlp.study.corpus import Corpus
from metaphor_allennlp.study.findings import findings_of
from metaphor_allennlp.study.grouping import groups_of
from metaphor_allennlp.study.mark_cache import MarkCache
from metaphor_allennlp.study.names import counted, listed
from metaphor_allennlp.study.summary import summary
from metaphor_allennlp.text.documents import Document

_NEED_THE_MODEL = ("language", "scheme", "min_novelty", "pos")
_OF_THE_MARKS = (*_NEED_THE_MODEL, "spacy_model", "pretokenized", "explain", "precision", "encoder")
_OF_THE_STUDY = ("threshold", "text_column", "encoding", "group_by", "sample_size", "seed")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="allennlp study", description="Compare the metaphors in groups of texts."
    )
    add = parser.add_argument
    add("paths", nargs="+", metavar="PATH", help="files, folders, or JSON lines that detect saved")
    add("-s", "--serialization-dir", required=True, type=_path, metavar="DIR", help="for results")
    add("--group-by", metavar="folder|COLUMN", help="what makes a group (default: there is one)")
    add("--metadata", type=_path, metavar="FILE", help="a table with a row for each file")
    add("--checked", type=_path, metavar="FILE", help="sample.csv, with its labels put right")
    add("--sample-size", type=int, default=200, metavar="N", help="words a group (default: 200)")
    add("--seed", type=int, default=13, help="of the sample and of the shuffles (default: 13)")
    add("--explain", action="store_true", help="show words' sensorimotor values on the page")
    marking.add_arguments(parser)
    return parser


def _path(name: str) -> Path:
    return Path(name).expanduser()


def main(arguments: list[str]) -> None:
    parser = _parser()
    args = parser.parse_intermixed_args(arguments)
    if args.sample_size < 10 or args.seed < 0:
        parser.error("--sample-size must be 10 or more, and --seed 0 or more")
    folder = args.serialization_dir
    tables = {name: path for name in ("metadata", "checked") if (path := getattr(args, name))}
    for path in tables.values():
        path.stat()  # Before the tagging, which can take long.
    files = inputs.files_of(args.paths, folder, list(tables.values()))
    sources = inputs.sources_of(files, args.encoding, args.text_column, args.threshold)
    about: dict[str, Any] = {
        "settings": {name: getattr(args, name) for name in (*_OF_THE_STUDY, *_OF_THE_MARKS)},
        "inputs": [inputs.described(name) for name in files],
        **{name: inputs.described(path) for name, path in tables.items()},
    }
    if args.metadata:
        joined = metadata.join(args.metadata, [source.name for source in sources], args.group_by)
        pairs = zip(sources, joined.cells, strict=True)
        sources = [replace(source, metadata={**source.metadata, **row}) for source, row in pairs]
        about["metadata"] |= joined.left_over
    names = [source.name for source in sources]
    groups = groups_of(names, [source.metadata for source in sources], args.group_by)
    group_of = {name: group for name, group in zip(names, groups, strict=True) if group}
    results.check_folder(folder, [*files, *tables.values(), *model_files.files_of(args.model)])

    failed: list[str] = []
    marked = marked_texts([source for source in sources if source.name in group_of], args, failed)
    if not (texts := [text for text in marked if len(text)]):
        raise MetaphorError("there is nothing to study: no text with any words could be read")
    if empty := [text.name for text in marked if not len(text)]:
        warn(f"left out {counted(len(empty), 'text')} with no words: {listed(empty)}")
    ungrouped = [name for name in names if name not in group_of]
    about["left_out"] = {"no_group": ungrouped, "no_words": empty, "unread": failed}
    if len(thresholds := {text.threshold for text in texts}) == 1:
        about["settings"]["threshold"] = thresholds.pop()

    corpus = Corpus(texts, [group_of[text.name] for text in texts])
    found = findings_of(corpus, args.sample_size, args.seed, args.checked)
    sample = results.write_results(folder, found, about, list(tables.values()))
    print(*summary(found), sep="\n")
    advice = f" For corrected rates, put the labels in {sample} right and give it to --checked."
    print(one_line(f"Open {folder / results.PAGE}." + advice * (not args.checked)))
    if failed:
        raise MetaphorError(f"{len(failed)} of {len(names)} texts could not be read")


def marked_texts(
    sources: list[inputs.Source], args: argparse.Namespace, failed: list[str]
) -> list[WordTable]:
    tables = {source.name: source for source in sources if isinstance(source, WordTable)}
    if tables and (given := [name for name in _NEED_THE_MODEL if getattr(args, name) is not None]):
        option = f"--{given[0].replace('_', '-')}"
        raise MetaphorError(f"{option} cannot change saved marks; give it to detect instead")
    if documents := [source for source in sources if isinstance(source, Document)]:
        detector = marking.detector_from(args)
        settings = {name: getattr(args, name) for name in _OF_THE_MARKS}
        settings |= {"threshold": detector.threshold, "version": __version__}
        cache = MarkCache(detector.model, settings)
        waiting = inputs.not_yet_marked(documents, cache, tables, failed)
        with marking.progress_bar([]) as bar:
            bar.reset(sum(len(text) for document in waiting.values() for text in document.text))
            streams = marking.marked(detector, waiting.values(), failed, bar, args.explain)
            for each in streams if waiting else ():
                tables[each.name] = table_of(each, detector.threshold)
                cache.put(waiting[each.name], tables[each.name])
    return [tables[source.name] for source in sources if source.name in tables]
