"""From an idea to a paper's table, as a researcher goes."""

import csv
import json
import statistics
from pathlib import Path

import pytest
import tiny

from metaphor_allennlp.core.evaluation import sweep_table
from metaphor_allennlp.core.storage import read_json
from metaphor_allennlp.experiments import runs, sweeps

GOLD = "sentence,word,label\nHopes sank,sank,1\nBoats sank,sank,0\nTime flies,flies,1\n"


def with_column(name, values):
    return "\n".join(map(",".join, zip(GOLD.splitlines(), [name, *values], strict=True)))


def test_a_sweep_of_two_configs_becomes_a_latex_table(allennlp, bert, tmp_path):
    configs = [tiny.write_config(tmp_path, name, bert) for name in ("bilstm_bert", "bilstm_ve")]
    assert allennlp("sweep", *configs, "-s", "sweep", "--seeds", 1, 2)[0] == 0
    folders = sorted(Path("sweep").glob("bilstm_ve-seed[12]-*"))
    f1s = [100 * read_json(each / "metrics.json")["test_f1"] for each in folders]
    lines = allennlp("compare", "sweep", "--format", "latex")[1].splitlines()
    baseline, other = (line.split(" & ") for line in lines[4:6])
    assert (lines[0], lines[-1]) == (r"\begin{tabular}{lrrrrrrr}", r"\end{tabular}")
    assert (baseline[:2], baseline[5], other[0]) == (
        [r"bilstm\_bert", "2"],
        "baseline",
        r"bilstm\_ve",
    )
    assert other[4] == rf"{statistics.mean(f1s):.1f} $\pm$ {statistics.stdev(f1s):.1f}"

    allennlp("compare", "sweep", "--baseline", "bilstm_ve", "--output-file", "table.csv")
    first, second = csv.DictReader(Path("table.csv").read_text().splitlines())
    assert float(first["difference"]) == pytest.approx(float(first["f1"]) - float(second["f1"]))
    assert (
        "must be one of: bilstm_bert; bilstm_ve"
        in allennlp("compare", "sweep", "--baseline", "x")[2]
    )
    assert allennlp("print-results", "sweep")[1].count("metrics.json") == 4

    folders[0].rename(old := f"sweep/bilstm_ve-{folders[0].name[-10:]}")  # As 0.3 named it.
    allennlp("sweep", *configs, "-s", "sweep", "--seeds", 1, 2)
    assert Path(old).exists() and not folders[0].exists()


def test_the_best_on_dev_is_the_best_mean_and_not_the_luckiest_seed(allennlp, monkeypatch):
    found = {("bilstm_ve", 1): 0.9, ("bilstm_ve", 2): 0.5}

    def trial(_, each):
        key = Path(each.source).stem, each.config["pytorch_seed"]
        row = {"config": each.source, "settings": {}, "seed": key[1], "folder": "f", "error": None}
        return row | dict.fromkeys(sweeps._SCORES, found.get(key, 0.8))

    monkeypatch.setattr(sweeps, "_run", trial)
    configs = [f"training_config/bilstm_{name}.jsonnet" for name in ("ve", "bert")]
    output = allennlp("sweep", *configs, "-s", "sweep", "--seeds", 1, 2)[1]
    assert "Best on dev: bilstm_bert, with dev_f1 0.800, the mean of 2 seeds" in output


def test_a_systems_name_stays_text_in_each_format():
    row = dict.fromkeys(("precision", "recall", "f1"), 0.5) | {"seeds": 1, "baseline": ""}
    row |= dict.fromkeys(("precision_std", "recall_std", "f1_std", "difference"))
    rows = [{"system": r"=a|b\input{x}%", "t_test_p": None, "bootstrap_p": None} | row]
    assert r"=a\textbar{}b\textbackslash{}input\{x\}\% &" in sweep_table.as_latex(rows)
    assert r"| =a\|b\\input{x}% |" in sweep_table.as_markdown(rows)
    assert "\n'=a|b" in sweep_table.as_csv(rows)


@pytest.mark.parametrize("name", ["predict", "Pred", "y_pred", "predicted_label"])
def test_a_column_of_predictions_is_scored_and_not_the_gold_beside_it(allennlp, name):
    Path("gold.csv").write_text(GOLD)
    Path("system.csv").write_text(with_column(name, "100"))
    allennlp("score", "gold.csv", "system.csv", "--output-file", "scores.json")
    assert read_json(Path("scores.json"))["f1"] == pytest.approx(2 / 3)


def test_a_copy_of_the_gold_beside_unnamed_predictions_is_refused(allennlp):
    Path("gold.csv").write_text(GOLD)
    Path("system.csv").write_text(with_column("bert", "100"))
    assert (
        "label is the gold labels, and bert holds" in allennlp("score", "gold.csv", "system.csv")[2]
    )
    assert allennlp("score", "gold.csv", "gold.csv")[0] == 0
    record = {"words": ["Hopes", "sank"], "labels": [0, 1]}
    Path("gold.jsonl").write_text(json.dumps(record))
    Path("system.jsonl").write_text(json.dumps(record | {"pred": [1, 1]}))
    allennlp("score", "gold.jsonl", "system.jsonl", "--output-file", "scores.json")
    assert read_json(Path("scores.json"))["precision"] == 0.5


def test_checkpoints_that_were_asked_for_stay_and_can_be_evaluated(allennlp, bert, tmp_path):
    kept = {"trainer.checkpointer.keep_most_recent_by_count": 3, "trainer.num_epochs": 2}
    config = tiny.write_config(tmp_path, "bilstm_ve", bert, **kept)
    assert allennlp("train", config, "-s", "run")[0] == 0
    checkpoints = sorted(Path("run").glob("model_state_e*.th"))
    first, last = (json.loads(allennlp("evaluate", each, tiny.VERBS)[1]) for each in checkpoints)
    assert first["loss"] != last["loss"]
    error = allennlp("train", config, "-s", "run", "--recover", "--set", "trainer.num_epochs=3")[2]
    assert "trainer.num_epochs was 2, and is now 3" in error


@pytest.mark.parametrize("kind", ["simple_tagger", "crf_tagger"])
def test_a_stock_tagger_trains_on_our_reader_and_gets_our_scores(allennlp, bert, kind):
    config = tiny.config("bilstm_ve", bert)
    encoder = {"type": "pass_through", "input_dim": tiny.WIDTH + 50}
    embedder = config["model"]["text_field_embedder"]
    config["model"] = {"type": kind, "text_field_embedder": embedder, "encoder": encoder}
    metrics = runs.train(config, Path("run"))
    assert allennlp("score", "run", "--output-file", "scores.json")[0] == 0
    assert read_json(Path("scores.json"))["accuracy"] == metrics["test_accuracy"]


@pytest.mark.parametrize("name", ["bilstm_ve", "classifier_ve", "embodiedbert"])
def test_each_papers_model_is_exported_and_judges_every_word_of_a_text(allennlp, roberta, name):
    runs.train(tiny.config(name, roberta), Path("run"))
    assert allennlp("export-model", "run", "--output-file", "m.safetensors")[0] == 0
    words = ["Hopes", "sank", "."]
    records = [{"sentence": "Hopes sank."}, {"words": words, "target_index": 1}]
    Path("in.jsonl").write_text("\n".join(map(json.dumps, records)))
    whole, one = map(json.loads, allennlp("predict", "run", "in.jsonl")[1].splitlines())
    assert whole["words"] == words and all(whole["scores"][:2])
    assert whole["scores"][1] == pytest.approx(one["scores"][1], abs=1e-4)
    Path("a.txt").write_text("Hopes sank.")
    marked = allennlp("detect", "a.txt", "--model", "m.safetensors", "--format", "jsonl")[1]
    assert json.loads(marked)["scores"][:2] == pytest.approx(whole["scores"][:2], abs=0.01)
