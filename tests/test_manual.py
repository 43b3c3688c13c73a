"""Runs every `allennlp` command in the README and the manual at toy size, and checks what it gives.

A page's commands run in order in one folder. Each input that a command names is made just before
it runs, from `INPUTS`, or from the page's own Jsonnet. So a new kind of input needs a line here.
"""

import io
import json
import re
import shlex
import sys
import zipfile
from itertools import pairwise
from pathlib import Path

import openpyxl
import pytest
import tiny

from metaphor_allennlp.core.corpora import folds, formats, named, named_texts
from metaphor_allennlp.core.evaluation import bootstrap
from metaphor_allennlp.core.lexicons import caption_counts
from metaphor_allennlp.core.marks import word_classes
from metaphor_allennlp.core.storage import RESOURCES, read_json
from metaphor_allennlp.detection.engines import hub_models, model_files, packed
from metaphor_allennlp.experiments import configs, curves, runs
from metaphor_allennlp.experiments.reproduction import tables
from metaphor_allennlp.shipping.packing import archives
from metaphor_allennlp.study.asking import channels
from metaphor_allennlp.study.page.server.listening import Server
from metaphor_allennlp.study.results import Study

ROOT = tiny.FIXTURES.parent
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```", re.DOTALL | re.MULTILINE)
OUTPUT_FLAGS = re.compile(r"-s|--(results|serialization-dir|(output|errors|labels|.*-output)-file)")

PROSE = "The scandal poisoned the whole campaign. Prices soared, and she cut the bread.\n"
TEXTS = [f"{group}/{number}.txt" for group in "ab" for number in (1, 2)]
DETAILS = {"party": "LLRR", "author": "LLRR", "president": "WXYZ", "year": range(1990, 1994)}


def table(**columns):
    rows = [columns, *zip(*columns.values(), strict=True)]
    return "".join(",".join(map(str, row)) + "\n" for row in rows)


def workbook(path):
    book = openpyxl.Workbook()
    for line in table(text=[PROSE.strip().replace(",", "")] * 4, **DETAILS).splitlines():
        book.active.append(line.split(","))
    book.save(path)


def folder_of_texts(path):
    for name in TEXTS:
        (path / name).parent.mkdir(parents=True, exist_ok=True)
        (path / name).write_text(f"Part {name[2]} of {name[0]}. {PROSE}")


def captions(path):
    content = {"annotations": [{"image_id": 1, "caption": "A red kettle"}]}
    if "region" in path.name:
        content = [{"regions": [{"phrase": "a red kettle"}]}]
    with zipfile.ZipFile(path, "w") as archive:
        inner = "region_descriptions.json" if "region" in path.name else "captions_train2017.json"
        archive.writestr(inner, json.dumps(content))


def nltk_corpus(name):
    member, text = ("ca01", "The/at idea/nn") if name == "brown" else ("english", "the")
    with zipfile.ZipFile(path := Path(f"{name}.zip"), "w") as archive:
        archive.writestr(f"{name}/{member}", text)
    return path


INPUTS = {
    r"[\w-]+/": folder_of_texts,
    r"(train|dev|test|all|mine)\.[ct]sv": tiny.VERBS.read_text(),
    r"(ann|bo)\.csv": table(
        file=["a/1.txt"],
        sentence=["The scandal poisoned the whole campaign."],
        word=["poisoned"],
        word_start=[12],
        start=[25],
        end=[33],
        label=[1],
    ),
    r"about\.csv": table(file=TEXTS, **DETAILS),
    r"sentences\.jsonl": json.dumps({"sentence": PROSE}),
    r"concreteness\.txt": "Word\tConc.M\nkettle\t4.8\nidea\t1.6\n",
    r"imagenet.*\.txt": "n01 kettle\n",
    r".*\.token": "1.jpg#0\tA red kettle .\n",
    r".*\.zip": captions,
    r"posts\.xlsx": workbook,
    r"[\w-]+\.txt": PROSE,
}


def steps_of(page):
    """Yield each command, with the page's last Jsonnet and Python blocks before it."""
    blocks = BLOCK.findall(page.read_text(encoding="utf-8"))
    for place, (kind, body) in enumerate(blocks):
        before = dict(blocks[place:][::-1]) | dict(blocks[:place])  # Or else the first after it.
        lines = body.replace("\\\n", " ").splitlines() if kind in ("sh", "console") else []
        for line in lines:
            if kind == "console" and not line.startswith("$ "):
                continue
            if found := re.match(r"(?:\$ )?(.*\| *)?(?:\S*/)?allennlp (.*)", line):
                yield shlex.split(found[2], comments=True), before


PAGES = [page for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")] if any(steps_of(page))]


@pytest.fixture(scope="module")
def toy_model(tagger, tmp_path_factory):
    path = tmp_path_factory.mktemp("manual") / "toy.safetensors"
    packed.save(archives.pack(archives.load(tagger)), path)
    return path


@pytest.fixture
def toy_size(monkeypatch, bert, toy_model):
    """Each model is tiny, each named set is a few rows of the sample, and runs have one epoch."""
    rows = formats.read_file(RESOURCES / "sample.tsv")[::13][:30]
    train, locate = runs._train, model_files.locate

    def train_briefly(config, *arguments, **options):
        config = tiny.shrunk(config, bert)
        config["trainer"]["num_epochs"] = 1
        for part, key in configs.DATA_KEYS.items():
            if str(config.get(key)).startswith("lancaster"):
                config[key] = f"{tiny.FIXTURES / 'norms.csv'}/{part}"
        return train(config, *arguments, **options)

    def read_named(corpus, part):
        fold, _, role = part.rpartition("/")
        if not fold:
            return rows
        return folds.select(rows, folds.make_folds(rows, "gao"), int(fold[4:]), role)

    def two_tables():  # tests/reproduction lists them all.
        return {name: tables.read_table(name) for name in ("regressors", "ve-folds")}

    def locate_toy(model):
        return toy_model if model in model_files.SHIPPED else locate(model)

    monkeypatch.setattr(runs, "_train", train_briefly)
    monkeypatch.setattr(named, "_read_named", read_named)
    speeches = {
        f"{1900 + 8 * n}-{name}.txt": f"{name}. {PROSE}" for n, name in enumerate("ABCDEFGH")
    }
    monkeypatch.setattr(named_texts, "read", lambda _: speeches)
    monkeypatch.setattr(caption_counts, "lexicon_path", nltk_corpus)
    monkeypatch.setattr(word_classes, "_is_content", lambda *_: True)  # A toy's tags are arbitrary.
    monkeypatch.setattr(Study, "figures", lambda _: {})
    monkeypatch.setattr(hub_models, "fetch", lambda _: toy_model)
    for module in (model_files, packed):
        monkeypatch.setattr(module, "locate", locate_toy)
    monkeypatch.setattr(tables, "shipped_tables", two_tables)
    monkeypatch.setattr(bootstrap, "RESAMPLES", 20)
    monkeypatch.setattr(curves, "_draw", lambda *_: None)
    monkeypatch.setattr(channels, "from_server", lambda _, asked, __: map(stand_in, asked))
    monkeypatch.setattr("webbrowser.open", lambda _: True)
    monkeypatch.setattr(Server, "run", lambda server: server.workspace.close())


def stand_in(question):
    codes = {str(n + 1): {"metaphor": True, "salience": 2} for n in range(len(question.keys))}
    return question.id, {"choices": [{"message": {"content": json.dumps(codes)}}]}


def make_inputs(arguments, blocks, allennlp):
    outputs = {value for flag, value in pairwise(arguments) if OUTPUT_FLAGS.fullmatch(flag)}
    text = " ".join(argument for argument in arguments if argument not in outputs)
    for name in re.findall(r"(?<![\w/])[\w-]+\.jsonnet", text):
        Path(name).write_text(blocks["jsonnet"])
        text += blocks["jsonnet"]
    if arguments[1:2] == ["out"] and not Path("out").exists():  # An earlier study.
        folder_of_texts(Path("studied"))
        Path("about.csv").write_text(INPUTS[r"about\.csv"])
        options = ("--metadata", "about.csv", "--group-by", "party", "--threshold", 1e-6)
        allennlp("study", "studied", *options, "-s", "out")
    if "--include-package" in arguments:  # tests/test_extending.py runs the page's own parts.
        Path(arguments[arguments.index("--include-package") + 1] + ".py").touch()
    for name in re.findall(r"(?<![\w/.-])[\w.-]+/?(?![\w/.-])", text):
        if Path(name).exists():
            continue
        if name == "answers.jsonl":
            exec(blocks["python"], {"ask": lambda prompt: prompt.splitlines()[-1]})
        elif name == "marks.jsonl":
            folder_of_texts(Path("marked"))
            allennlp("detect", "marked", "--output-file", name)
        elif content := next((c for p, c in INPUTS.items() if re.fullmatch(p, name)), None):
            content(Path(name)) if callable(content) else Path(name).write_text(content)


def options_of(folder):
    return read_json(path)["given"] if (path := Path(folder, "study.json")).exists() else {}


def check_outcome(arguments, printed, earlier):
    """A command prints or writes something, and a study changes just the options that it names."""
    flags = {flag: value for flag, value in pairwise(arguments) if flag.startswith("-")}
    outputs = [Path(value) for flag, value in flags.items() if OUTPUT_FLAGS.fullmatch(flag)]
    assert printed or outputs or arguments[0] == "train"
    for path in outputs:
        assert any(path.iterdir()) if path.is_dir() else path.stat().st_size
    if arguments[0] == "study":
        named = {flag.strip("-").replace("-", "_"): value for flag, value in flags.items()}
        changed = {*named, *(f"{name}s" for name in named), named.get("forget"), "checked"}
        now = options_of(flags["-s"])
        assert all(now[name] == value for name, value in earlier.items() if name not in changed)
        assert all(now[name] == named[name] for name in named.keys() & {"group_by", "unit", "time"})
        groups = Path(flags["-s"], "groups.csv").read_text("utf-8").splitlines()[1:]
        assert (len(groups) > 1) == bool(now["group_by"])
    if arguments[0] == "predict":
        assert all(json.loads(line)["tags"] for line in printed.splitlines())
    if arguments[0] in ("evaluate", "score"):
        assert "f1" in printed.lower()


@pytest.mark.parametrize("page", sorted(PAGES), ids=lambda page: page.name)
def test_a_pages_commands_run(page, allennlp, toy_size, monkeypatch, tmp_path):
    monkeypatch.syspath_prepend(tmp_path)
    failed = []
    for arguments, blocks in steps_of(page):
        if any('"tensorboard"' in argument for argument in arguments):
            pytest.importorskip("tensorboardX")
        make_inputs(arguments, blocks, allennlp)
        if "--repeats" in arguments:
            arguments[arguments.index("--repeats") + 1] = "2"
        with monkeypatch.context() as patch:
            patch.setattr(
                sys, "stdin", io.TextIOWrapper(io.BufferedReader(io.BytesIO(PROSE.encode())))
            )
            patch.setattr(folds, "FOLD_COUNT", 3 if arguments[0] == "cross-validate" else 10)
            earlier = options_of(arguments[1]) if arguments[0] == "study" else {}
            status, printed, errors = allennlp(*arguments)
        if status:
            failed.append(f"allennlp {shlex.join(arguments)}\n  {errors.strip().splitlines()[-1]}")
        else:
            check_outcome(arguments, printed, earlier)
    assert not failed, "\n".join(failed)
