import os
import shutil
from pathlib import Path

import fake_marks
import pytest
from browsing import QUIET_BROWSER, Reader
from playwright.sync_api import sync_playwright


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium") or shutil.which("google-chrome")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs chromium or google-chrome")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET_BROWSER)


@pytest.fixture
def new_reader(browser):
    """Makes readers, each with a browser profile of their own. No script may fail for any."""
    readers = []

    def make():
        readers.append(Reader(browser))
        return readers[-1]

    yield make
    for reader in readers:
        reader.page.context.close()
    assert [fault for reader in readers for fault in reader.faults] == []


@pytest.fixture
def reader(new_reader):
    """A reader of offline pages, which may ask for nothing."""
    yield (made := new_reader())
    assert [url for url in made.requests if not url.startswith(("blob:", "data:"))] == [
        url for url in made.requests if url.endswith("/report.html")
    ]


@pytest.fixture
def show(reader, allennlp, monkeypatch):
    """Runs `study` with some arguments, or `detect` on some texts, and opens the page."""

    def run(*arguments, texts=None, bare=False):
        fake_marks.install(monkeypatch, bare)
        for name, text in (texts or {}).items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_text(text, encoding="utf-8")
        if arguments:
            status, _, errors = allennlp("study", *arguments, "-s", "out")
        else:
            status, _, errors = allennlp("detect", *texts, "--output-file", "out/report.html")
        assert status == 0, errors
        return reader.open(Path("out/report.html").resolve().as_uri())

    return run
