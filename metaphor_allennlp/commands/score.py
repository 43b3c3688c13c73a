"""`allennlp score`."""

import argparse
import dataclasses
from itertools import islice
from pathlib import Path
from typing import Any

from metaphor_allennlp.core.corpora.named import read_sentences, training_part
from metaphor_allennlp.core.errors import MetaphorError, warn
from metaphor_allennlp.core.evaluation import error_table, predictions, report, systems
from metaphor_allennlp.core.evaluation.gold import read_words
from metaphor_allennlp.core.evaluation.tables import TABLE_SUFFIXES, write_table
from metaphor_allennlp.core.safe_text import one_line
from metaphor_allennlp.core.storage import format_stamp, refuse_to_replace, write_json
from metaphor_allennlp.core.text.languages import DEFAULT, language_named

_LEMMAS_SHOWN = 10
_SECTIONS = {
    "baselines": "Baselines",
    "by_pos": "By part of speech",
    "by_genre": "By genre",
    "by_seen": "By whether training has the word",
}


def main(arguments: list[str]) -> None:
    parser = argparse.ArgumentParser(
        prog="allennlp score", description="Score any system's predictions."
    )
    add = parser.add_argument
    add("data", nargs="?", help="a labelled file or a data name (default: a run's test data)")
    add(
        "predictions",
        type=Path,
        help="a run or cross-validation folder, JSON lines, id,label lines, a word and a label "
        "on each line, or a language model's answers",
    )
    add("--train", help="the training data (default: the run's, or that of a named set)")
    add("--output-file", type=Path, help="save the scores as JSON")
    add("--labels-file", type=Path, help="save the predictions in the shared task's format")
    add("--errors-file", type=Path, help="save each error in context, by lemma, as .csv or .tsv")
    add("--language", default=DEFAULT, help="the data's language, for the errors' lemmas")
    args = parser.parse_intermixed_args(arguments)
    if args.errors_file and args.errors_file.suffix.lower() not in TABLE_SUFFIXES:
        parser.error("--errors-file must end in .csv or .tsv")
    language = language_named(args.language)
    seed, *others = systems.seeds_of(args.predictions.expanduser())
    if others:
        raise MetaphorError(f"{args.predictions}: holds several seeds; give one, or use `compare`")
    data = args.data or systems.test_data([seed])
    train = args.train or seed.train or training_part(data)
    outputs = [path for path in (args.output_file, args.labels_file, args.errors_file) if path]
    if len({path.expanduser().resolve() for path in outputs}) < len(outputs):
        parser.error("each output needs a file of its own")
    for output in outputs:
        refuse_to_replace(output, [data, train or data, *seed.files])

    words = read_words(data)
    labels, alignment = seed.read(words)
    if alignment:
        print(*map(one_line, alignment.notes()), sep="\n")
    if args.labels_file:
        predictions.write_labels(args.labels_file.expanduser(), words, labels)
        if all(word.target.label is None for word in words) and len(outputs) == 1:
            print(f"Saved {args.labels_file}. The data has no labels to score against.")
            return
    report.require_labels(data, words)
    found = report.scored(words, labels, with_kappa=True)
    print(f"{'':16}{'words':>8}{'metaphors':>11}   {'precision':21}{'recall':21}F1 (95% interval)")
    print(_row("all", found))
    print(_kappa(found), flush=True)  # The training data can take seconds to read.

    try:
        training = read_sentences(train) if train else None
    except MetaphorError as error:
        if train != seed.train or args.train:
            raise
        warn(f"the run's training data cannot be read: {error}")
        train = training = None
    found |= report.details(words, labels, training)
    signature = report.signature(data, words)
    if args.output_file:
        about = format_stamp("scores") | {"signature": signature, "train": train}
        about |= {"answers": dataclasses.asdict(alignment)} if alignment else {}
        write_json(args.output_file.expanduser(), about | found)
    for key, title in _SECTIONS.items():
        if found[key]:
            print(title, *(_row(name, row) for name, row in found[key].items()), sep="\n")
    if not train:
        print("Give --train for seen and unseen words, and for the majority baseline.")
    if args.errors_file:
        _save_errors(error_table.list_errors(words, labels, language), args.errors_file)
    print(one_line(signature))


def _save_errors(errors: list[dict[str, Any]], path: Path) -> None:
    write_table(path.expanduser(), error_table.COLUMNS, errors)
    print(f"{'Most errors':16}{'words':>8}{'false positives':>17}{'false negatives':>17}")
    for lemma, row in islice({row["lemma"]: row for row in errors}.items(), _LEMMAS_SHOWN):
        print(
            f"  {one_line(lemma):14}{row['lemma_uses']:8,}"
            f"{row['lemma_false_positives']:17,}{row['lemma_false_negatives']:17,}"
        )
    print(f"Saved {len(errors):,} errors in {path}")


def _kappa(found: dict[str, Any]) -> str:
    if found["kappa"] is None:
        return "Cohen's kappa is undefined, since both files have one label throughout."
    return "Cohen's kappa: {:.3f} ({:.3f} to {:.3f})".format(
        found["kappa"], *found["kappa_interval"]
    )


def _row(name: str, found: dict[str, Any]) -> str:
    row = f"  {one_line(name):14}{found['count']:8,}{found['metaphors']:11,}   "
    for rate in ("precision", "recall", "f1") if found["metaphors"] else ():
        low, high = found[f"{rate}_interval"]
        row += f"{100 * found[rate]:5.1f} ({100 * low:.1f}-{100 * high:.1f})".ljust(21)
    return row.rstrip()
