"""`allennlp score`."""

import argparse
from pathlib import Path
from typing import Any

from metaphor_allennlp.common.safe_text import one_line
from metaphor_allennlp.common.storage import format_stamp, refuse_to_replace, write_json
from metaphor_allennlp.corpora.named import read_sentences, training_part
from metaphor_allennlp.evaluation import predictions, report
from metaphor_allennlp.evaluation.gold import read_words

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
    add("data", help="a labelled file or a data name")
    add("predictions", type=Path, help="JSON lines, id,label lines, or a word and a label a line")
    add("--train", help="the training data (default: that of a named set)")
    add("--output-file", type=Path, help="save the scores as JSON")
    add("--labels-file", type=Path, help="save the predictions in the shared task's format")
    args = parser.parse_args(arguments)
    for output in (args.output_file, args.labels_file):
        refuse_to_replace(output, [args.data, args.predictions, args.train or args.data])

    words = read_words(args.data)
    labels = predictions.read_labels(args.predictions.expanduser(), words)
    if args.labels_file:
        predictions.write_labels(args.labels_file.expanduser(), words, labels)
        if all(word.target.label is None for word in words) and not args.output_file:
            print(f"Saved {args.labels_file}. The data has no labels to score against.")
            return
    report.require_labels(args.data, words)
    found = report.scored(words, labels, with_kappa=True)
    print(f"{'':16}{'words':>8}{'metaphors':>11}   {'precision':21}{'recall':21}F1 (95% interval)")
    print(_row("all", found))
    print(_kappa(found), flush=True)  # The training data can take seconds to read.

    train = args.train or training_part(args.data)
    found |= report.details(words, labels, read_sentences(train) if train else None)
    signature = report.signature(args.data, words)
    if args.output_file:
        about = format_stamp("scores") | {"signature": signature, "train": train}
        write_json(args.output_file.expanduser(), about | found)
    for key, title in _SECTIONS.items():
        if found[key]:
            print(title, *(_row(name, row) for name, row in found[key].items()), sep="\n")
    if not train:
        print("Give --train for seen and unseen words, and for the word_majority baseline.")
    print(one_line(signature))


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
