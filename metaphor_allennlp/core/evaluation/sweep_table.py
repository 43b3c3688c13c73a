"""A row for each system of a sweep, with its seeds pooled, and that table as text for a paper."""

import io
import json
import re
from collections.abc import Sequence
from pathlib import Path
from statistics import mean, stdev
from typing import Any

from metaphor_allennlp.core.errors import MetaphorError, warn
from metaphor_allennlp.core.evaluation import bootstrap, scores, systems
from metaphor_allennlp.core.evaluation.comparison import compare
from metaphor_allennlp.core.evaluation.gold import read_words
from metaphor_allennlp.core.formats.tables import DelimitedSheet
from metaphor_allennlp.core.safe_text import one_line
from metaphor_allennlp.core.storage import check_format, read_json

Row = dict[str, Any]

_RATES = ("precision", "recall", "f1")
_HEADER = ("System", "Seeds", "Precision", "Recall", "F1", "Difference", "p, seeds", "p, sentences")
_LATEX = {each: f"\\{each}" for each in "&%$#_{}"} | {"±": "$\\pm$", "[": "{[}", "]": "{]}"}
_LATEX |= {"\\": "\\textbackslash{}", "~": "\\textasciitilde{}", "^": "\\textasciicircum{}"}
_LATEX |= {"<": "\\textless{}", ">": "\\textgreater{}", "|": "\\textbar{}"}


def by_system(trials: Sequence[Row]) -> dict[str, list[Row]]:
    """Group the finished trials that differ only in their seed, under the system's name."""
    stems = {trial["config"]: Path(trial["config"]).stem for trial in trials}
    are_distinct = len(set(stems.values())) == len(stems)
    grouped: dict[str, list[Row]] = {}
    for trial in (each for each in trials if each["error"] is None):
        config = stems[trial["config"]] if are_distinct else trial["config"]
        grouped.setdefault(" ".join([config, *settings_of(trial["settings"])]), []).append(trial)
    return grouped


def settings_of(settings: dict[str, Any]) -> list[str]:
    """Spell out a trial's settings, apart from its seeds."""
    return [
        f"{key}={value if isinstance(value, str) else json.dumps(value, separators=(',', ':'))}"
        for key, value in settings.items()
        if key not in ("seed", "random_seed", "numpy_seed", "pytorch_seed")
    ]


def system_rows(folder: Path, baseline: str | None = None) -> list[Row]:
    """Score each system on its test data, and test it against the baseline, or the first system."""
    summary = read_json(folder / systems.SWEEP)
    check_format(summary, "sweep", folder)
    if not (grouped := by_system(summary["trials"])):
        raise MetaphorError(f"{folder}: has no finished trial; run the sweep again")
    if failed := sum(trial["error"] is not None for trial in summary["trials"]):
        warn(f"{folder}: {failed} of its trials failed, and are left out")
    if (baseline := baseline or next(iter(grouped))) not in grouped:
        raise MetaphorError(f"--baseline must be one of: {'; '.join(grouped)}")
    seeds = {
        name: [seed for trial in trials for seed in systems.seeds_of(folder / trial["folder"])]
        for name, trials in grouped.items()
    }
    data = {name: systems.test_data(own) for name, own in seeds.items()}
    words = {each: read_words(each) for each in set(data.values())}
    labels = {n: [seed.read(words[data[n]]).labels for seed in own] for n, own in seeds.items()}
    rows = []
    for name, own in labels.items():
        counts = (bootstrap.counts_by_sentence(words[data[name]], each).sum(0) for each in own)
        found = [scores.from_counts(*each.tolist()) for each in counts]
        row: Row = {"system": name, "data": data[name], "seeds": len(own)}
        for rate in _RATES:
            values = [each[rate] for each in found]
            row |= {rate: mean(values), f"{rate}_std": stdev(values) if len(own) > 1 else None}
        row |= {"baseline": baseline} | dict.fromkeys(("difference", "t_test_p", "bootstrap_p"))
        if name != baseline and data[name] == data[baseline]:
            test = compare(words[data[name]], labels[baseline], own)
            row |= {key: test[key] for key in ("difference", "bootstrap_p")}
            row["t_test_p"] = test["t_test"] and test["t_test"]["p"]
        rows.append(row)
    return rows


def as_csv(rows: list[Row]) -> str:
    text = io.StringIO()
    DelimitedSheet(text, ",").append([list(rows[0]), *(list(row.values()) for row in rows)])
    return text.getvalue()


def as_markdown(rows: list[Row]) -> str:
    def escaped(cell: str) -> str:
        return re.sub(r"[\\|*`<\[$]|(?<!\w)_", r"\\\g<0>", cell)

    lines = [_HEADER, ["---"] * len(_HEADER), *(map(escaped, _cells(row)) for row in rows)]
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


def as_latex(rows: list[Row]) -> str:
    """Write a `tabular` that needs no package."""
    lines = (_HEADER, *map(_cells, rows))
    header, *body = (
        " & ".join(cell.translate(str.maketrans(_LATEX)) for cell in line) + " \\\\"
        for line in lines
    )
    opening = f"\\begin{{tabular}}{{l{'r' * (len(_HEADER) - 1)}}}"
    return "\n".join([opening, "\\hline", header, "\\hline", *body, "\\hline", "\\end{tabular}\n"])


def _cells(row: Row) -> list[str]:
    def rate(name: str) -> str:
        deviation = row[f"{name}_std"]
        return f"{100 * row[name]:.1f}" + ("" if deviation is None else f" ± {100 * deviation:.1f}")

    tests = ("" if row[key] is None else f"{row[key]:.3f}" for key in ("t_test_p", "bootstrap_p"))
    difference = "" if row["difference"] is None else f"{100 * row['difference']:+.1f}"
    difference = "baseline" if row["system"] == row["baseline"] else difference
    return [one_line(row["system"]), str(row["seeds"]), *map(rate, _RATES), difference, *tests]


FORMATS = {"markdown": as_markdown, "latex": as_latex, "csv": as_csv}
