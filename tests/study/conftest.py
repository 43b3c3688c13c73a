import fake_marks
import pytest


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
