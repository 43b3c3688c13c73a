"""What `allennlp study` prints."""

from collections.abc import Iterator

from metaphor_allennlp.common.safe_text import one_line
from metaphor_allennlp.study.findings import Findings
from metaphor_allennlp.study.names import listed
from metaphor_allennlp.study.rates import Row

_MOST_GROUPS = 20


def summary(found: Findings) -> Iterator[str]:
    rows = sorted(found.groups, key=lambda row: -row["rate"])[:_MOST_GROUPS]
    names = [one_line(row["group"]) for row in rows]
    width = max(map(len, names)) + 2
    header = f"{'':{width}}{'texts':>6}{'words':>11}   {'per 1,000 (95% interval)':27}"
    yield (header + "corrected" * bool(found.checked.labels)).rstrip()
    for name, row in zip(names, rows, strict=True):
        line = f"{name:{width}}{row['texts']:6,}{row['words']:11,}   {_shown(row, 'rate'):27}"
        yield (line + _shown(row, "checked_rate")).rstrip()
    if more := len(found.groups) - len(rows):
        yield f"and {more:,} more, in groups.csv"
    if len(rows) == 2:
        line = f"{'difference':{width + 20}}{_shown(rows[0], 'difference'):27}"
        yield (line + _shown(rows[0], "checked_difference")).rstrip()
    key = [row for row in found.keyness if row["significant"] and row["z"] > 0]
    for name, row in zip(names, rows, strict=True):
        if items := [_item(each) for each in key if each["group"] == row["group"]]:
            yield f"More in {name}: {one_line(listed(items))}"
    if len(found.groups) == 1:
        yield "There is one group, so nothing is compared; --group-by makes more."
    elif found.keyness and not key:
        yield "No lemma or domain marks a group out."


def _item(row: Row) -> str:
    return row["item"] + f" ({row['kind'].replace('_', ' ')})" * (row["kind"] != "lemma")


def _shown(row: Row, name: str) -> str:
    if row.get(name) is None:
        return ""
    value, low, high = (row[key] for key in (name, f"{name}_low", f"{name}_high"))
    return f"{value:z.1f} " + ("(too few texts)" if low is None else f"({low:z.1f} to {high:z.1f})")
