import fake_marks
import pytest

from metaphor_allennlp import run_study


@pytest.fixture
def engine(monkeypatch, empty_cache):
    return fake_marks.install(monkeypatch)


@pytest.fixture
def study(allennlp, engine):
    """Runs a study that must succeed, and returns its messages."""
    fake_marks.write_speeches()

    def run(*arguments, folder="out"):
        status, _, messages = allennlp("study", *arguments, "-s", folder)
        assert status == 0, messages
        return messages

    return run


@pytest.fixture
def posts(allennlp, engine):
    """Runs a study of a table, whose rows are given."""

    def run(rows, **options):
        fake_marks.write_csv("posts.csv", rows)
        return run_study("posts.csv", text_column="text", count_copies=True, **options)

    return run
