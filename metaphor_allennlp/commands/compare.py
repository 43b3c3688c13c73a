"""`allennlp compare`."""

import argparse
from pathlib import Path

from metaphor_allennlp.common.errors import MetaphorError
from metaphor_allennlp.common.safe_text import one_line
from metaphor_allennlp.common.storage import format_stamp, refuse_to_replace, write_json
from metaphor_allennlp.evaluation import report
from metaphor_allennlp.evaluation.comparison import compare
from metaphor_allennlp.evaluation.gold import read_words
from metaphor_allennlp.evaluation.predictions import read_labels

_CASES_SHOWN = 5


def main(arguments: list[str]) -> None:
    parser = argparse.ArgumentParser(
        prog="allennlp compare", description="Test whether system B is better than system A."
    )
    add = parser.add_argument
    add("a", metavar="A", type=Path, help="predictions, or a folder with a file for each seed")
    add("b", metavar="B", type=Path, help="the same, for the other system")
    add("--data", required=True, help="a labelled file or a data name")
    add("--output-file", type=Path, help="save the result, with every case, as JSON")
    args = parser.parse_args(arguments)
    systems = [_files(path.expanduser()) for path in (args.a, args.b)]
    refuse_to_replace(args.output_file, [args.data, *systems[0], *systems[1]])

    words = read_words(args.data)
    report.require_labels(args.data, words)
    found = compare(words, *([read_labels(path, words) for path in files] for files in systems))
    signature = report.signature(args.data, words)
    if args.output_file:
        about = format_stamp("comparison") | {"signature": signature}
        write_json(args.output_file.expanduser(), about | found)

    for side in "ab":
        seeds = ", ".join(f"{100 * f1:.1f}" for f1 in found[side]["f1_by_seed"])
        print(f"{side.upper()}: F1 {100 * found[side]['f1']:.1f} (by seed: {seeds})")
    low, high = found["difference_interval"]
    print(
        f"B - A: {100 * found['difference']:+.1f}, 95% interval {100 * low:+.1f} to "
        f"{100 * high:+.1f}, p = {found['bootstrap_p']:.3f} (paired bootstrap over sentences)"
    )
    if found["t_test"]:
        print("Over seeds: t = {t:.2f}, p = {p:.3f} (two-tailed)".format(**found["t_test"]))
    else:
        print("A t-test over seeds needs two seeds of each system, with scores that vary.")
    for kind, verb in (("mended", "mends"), ("broken", "breaks")):
        metaphors = sum(case["label"] for case in found[kind])
        print(
            f"B {verb} {metaphors:,} metaphors and {len(found[kind]) - metaphors:,} literal words"
        )
        for case in found[kind][:_CASES_SHOWN]:
            label = "metaphor" if case["label"] else "literal"
            print(" ", one_line(f"{case['id']} {case['word']} ({label}): {case['sentence']}"))
    print(one_line(signature))


def _files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    files = [file for file in sorted(path.iterdir()) if not file.name.startswith(".")]
    if not files:
        raise MetaphorError(f"{path}: this folder holds no predictions")
    return files
