import os
import sys
from argparse import Namespace

import pytest
import tiny

import metaphor_allennlp
from metaphor_allennlp.commands import session
from metaphor_allennlp.commands.main import main
from metaphor_allennlp.core.corpora import downloads
from metaphor_allennlp.experiments import runs


def pytest_collection_modifyitems(items):
    for item in items:
        if "real" in item.fixturenames:
            item.add_marker("corpora")


@pytest.fixture(scope="session", autouse=True)
def isolated_from_the_user(tmp_path_factory):
    os.environ["METAPHOR_OFFLINE"] = "1"
    os.environ["METAPHOR_CACHE"] = str(tmp_path_factory.mktemp("cache"))
    os.environ["XDG_DATA_HOME"] = str(tmp_path_factory.mktemp("data"))
    os.environ.pop("ALLENNLP_DEBUG", None)
    session.start(Namespace(include_package=[]))  # Else the first tests would log to the screen.


@pytest.fixture(scope="session")
def bert(tmp_path_factory):
    return tiny.save_bert(tmp_path_factory.mktemp("bert"))


@pytest.fixture(scope="session")
def roberta(tmp_path_factory):
    return tiny.save_roberta(tmp_path_factory.mktemp("roberta"))


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("METAPHOR_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def real():
    """The path of a real corpus file. The test is skipped where the file is absent."""

    def find(name):
        return downloads.find(name) or pytest.skip(f"needs {name} under $METAPHOR_DATA")

    return find


@pytest.fixture
def allennlp(monkeypatch, capsys, tmp_path):
    """Runs the command in an empty folder, and returns its exit status, output and errors."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["allennlp", *map(str, arguments)])
        try:
            main()
            status = 0
        except SystemExit as stop:
            status = stop.code
        return (status, *capsys.readouterr())

    return run


@pytest.fixture(scope="session")
def tagger(roberta, tmp_path_factory):
    """The run folder of a tiny sequence tagger with the architecture of the shipped `base`."""
    folder = tmp_path_factory.mktemp("tagger") / "run"
    runs.train(tiny.config("shipped/base", roberta), folder)
    metaphor_allennlp.load(folder)  # The first use builds it for the fast path.
    return folder
