"""A random sample of a mapping's lines corrects its count."""

from pathlib import Path

import pytest
from fake_marks import read_csv, write_csv

OPTIONS = ("t", "--group-by", "folder", "--count-copies")


def test_a_sample_of_a_mappings_lines_corrects_its_count(study):
    for group, count in {"hawks": 40, "doves": 2}.items():
        Path("t", group).mkdir(parents=True)
        Path("t", group, "a.txt").write_text("The bank attacked. " * count + "It rained. " * 40)
    study(*OPTIONS)
    sample = read_csv("out/mapping-sample.csv")
    rows = [row for row in sample if row["group"] == "hawks"]
    assert {row["mapping"] for row in sample} == {"MANAGING MONEY IS WAR"} and len(rows) == 20
    assert rows != sorted(rows, key=lambda row: int(row["start"]))

    write_csv("picked.csv", [row | {"label": 0} for row in rows[2:10]])
    study(*OPTIONS, "--checked", "picked.csv", folder="picked")
    assert not Path("picked/checked-mappings.csv").exists()  # Those are no random sample.

    changes = [{"label": 1}] * 6 + [{"label": 0}, {"target": "time"}]
    checked = [row | change for row, change in zip(rows, changes, strict=False)]
    checked += [row | {"label": 1} for row in sample if row["group"] == "doves"]
    write_csv("out/mapping-sample.csv", checked)
    study("out", "--checked", "out/mapping-sample.csv")
    doves, hawks = read_csv("out/checked-mappings.csv")
    assert [hawks[k] for k in ("lines", "checked_lines", "precision")] == ["40", "8", "0.75"]
    assert 6 < float(hawks["count_low"]) < float(hawks["count"]) == 30 < float(hawks["count_high"])
    assert (doves["count_low"], doves["count_high"]) == ("2.0", "2.0")
    assert float(hawks["difference"]) == pytest.approx(1000 * (30 / 200 - 2 / 86), abs=0.001)
    assert "model missed" in Path("out/methods.txt").read_text("utf-8")
    following = read_csv("out/mapping-sample-2.csv")
    assert [row["start"] for row in following[:12]] == [row["start"] for row in rows[8:]]
