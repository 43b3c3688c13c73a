"""`allennlp reproduce`, and the page that it writes."""

import json
import shutil
from pathlib import Path

import pytest
import tiny
from tiny import VERBS

from metaphor_allennlp.reproduction import running, tables
from metaphor_allennlp.storage import read_json

ROOT = Path(__file__).parent.parent
DATA = "sample/dev"
TABLE = """
local t = import 'training_config/reproduce/table.libsonnet';
t.table('Mine', [
  t.scores(
    [t.f1('F1', '%(data)s')],
    [t.published('Theirs', ['12.3']), t.ours('A', 'a'), t.ours('B', 'b')],
  ),
  t.differences([t.pair('B over A', 'a', 'b', '%(data)s')]),
  { type: 'cases', a: 'a', b: 'b', data: '%(data)s' },
  { type: 'senses', run: 'b' },
], import 'runs.json')
"""


@pytest.fixture
def table(allennlp, roberta):
    shared = {"minutes": 1, "score_on": [DATA], "probes": [{"sentence": "We ran", "target": "ran"}]}
    runs = {
        "a": {"config": tiny.config("melbert", roberta), "seeds": [1, 2], **shared},
        "b": {"config": tiny.config("embodiedbert_tagger", roberta), **shared},
    }
    Path("runs.json").write_text(json.dumps(runs))
    Path("mine.jsonnet").write_text(TABLE % {"data": DATA})
    return "mine.jsonnet"


def test_a_table_shows_what_was_run_and_runs_nothing_twice(allennlp, table, monkeypatch):
    status, output, _ = allennlp("reproduce", table, "--only", "a", "--seeds", 2)
    evaluated = json.loads(allennlp("evaluate", "runs/reproduce/a-seed2", DATA)[1])
    assert status == 0 and f"| A | 1 | {100 * evaluated['f1']:.1f} (" in output
    assert "| Theirs | published | 12.3 |" in output
    assert "| B | not run |" in output and "| B over A | not run |" in output
    stored = read_json(Path("results/a/seed2.json"))["scores"][DATA]
    assert stored["accuracy"] == evaluated["accuracy"]
    assert stored["f1_by_threshold"]["0.5"] == evaluated["f1"]

    output = allennlp("reproduce", table)[1]
    assert "To run: 2," in output and "not run" not in output
    assert Path("results/mine.png").read_bytes().startswith(b"\x89PNG")
    compare = ("compare", "results/a/sample-dev", "results/b/sample-dev", "--data", DATA)
    allennlp(*compare, "--output-file", "compared.json")
    assert f"| {100 * read_json(Path('compared.json'))['difference']:+.1f} (" in output

    monkeypatch.setattr(running, "complete", lambda *_: pytest.fail("ran again"))
    Path("page.md").write_text("Mine.\n<!-- reproduce mine.jsonnet -->\nold\n<!-- end -->\nEnd.\n")
    assert allennlp("reproduce", table, "--update", "page.md")[0] == 0
    page = Path("page.md").read_text()
    assert "| A | 2 |" in page and "old" not in page and page.endswith("-->\nEnd.\n")

    Path("runs.json").write_text(Path("runs.json").read_text().replace('"dropout": 0.2', '"a": 0'))
    assert "another config" in allennlp("reproduce", table)[2]


def test_rate_curves_come_from_cross_validations(allennlp, bert):
    rows = VERBS.read_text().splitlines()
    Path("rows.csv").write_text("\n".join(rows[:11]))
    folds = {"scheme": "random", "data": "rows.csv"}
    runs = {
        name: {"config": tiny.config("bilstm_bert", bert), "minutes": 1, "folds": folds}
        for name in "ab"
    }
    points = [{"curve": "BERT", "rate": rate, "run": name} for rate, name in enumerate("ab", 1)]
    parts = [{"type": "rates", "points": points}]
    Path("mine.json").write_text(json.dumps({"title": "Rates", "runs": runs, "parts": parts}))
    assert "Rates: not run" in allennlp("reproduce", "mine.json", "--only", "a")[1]
    shutil.copytree("results/a", "results/b")
    assert "![Rates](mine.png)" in allennlp("reproduce", "mine.json")[1]
    assert Path("results/mine.png").exists()


def test_the_list_has_every_table_and_mistakes_are_named(allennlp):
    status, output, _ = allennlp("reproduce")
    names = [line.split()[0] for line in output.splitlines()[1:]]
    assert status == 0 and names == [path.stem for path in sorted(tables.SHIPPED.glob("*.jsonnet"))]
    assert "no such table" in allennlp("reproduce", "table9")[2]
    assert "not among the runs" in allennlp("reproduce", "shipped", "--only", "huge")[2]


def test_the_results_page_is_what_the_stored_results_give(allennlp, real):
    real("vua_seq/VUA_seq_formatted_test.csv")
    shutil.copy(ROOT / "docs" / "results.md", "results.md")
    assert allennlp("reproduce", "--results", ROOT / "results", "--update", "results.md")[0] == 0
    assert Path("results.md").read_text() == (ROOT / "docs" / "results.md").read_text()
