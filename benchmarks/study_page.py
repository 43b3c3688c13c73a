"""The page's size, and how long Chromium takes to open it and to answer a filter.

Usage: python benchmarks/study_page.py STUDY_FOLDER [--words N] [--picture FILE]

The study's texts are repeated up to a million words. Each time is given twice: by the clock, and
as the processor time of the page's own thread, which other programs on the machine do not add to.
`--picture` only saves the opening view of the study as it is.
"""

import argparse
import shutil
import statistics
import tempfile
import time
import warnings
from dataclasses import replace
from itertools import cycle
from pathlib import Path

from playwright.sync_api import sync_playwright

from metaphor_allennlp.study.inputs.given_paths import stored_materials
from metaphor_allennlp.study.page.builder import write_study_page
from metaphor_allennlp.study.results import Study

READY = "main[aria-busy=false]"
QUIET = ["--disable-quic", "--disable-background-networking", "--disable-component-update"]
VIEWS = ("mappings", "groups", "texts", "text", "search")
# From the input event to the end of the frame that shows its result.
CHANGE = """([id, value]) => new Promise((done) => {
  const control = document.getElementById(id);
  control.value = value;
  control.dispatchEvent(new Event(control.matches("select") ? "change" : "input"));
  requestAnimationFrame(() => setTimeout(done));
})"""
FILTERS = [("score", "0.7"), ("score", "0.05"), ("score", ""), ("pos", "=VERB"), ("pos", "")]
FILTERS += [("novelty", "0"), ("novelty", ""), ("domain_family", "=war"), ("domain_family", "")]
SEARCHES = [("query", "f*"), ("query", "of the"), ("near", "war"), ("near", ""), ("query", "")]
SEARCHES += [("order", "left"), ("order", "novelty"), ("order", "text")]


def enlarged(folder: Path, words: int) -> Study:
    materials, texts, size = stored_materials(folder), [], 0
    for text in cycle(materials.texts):
        texts.append(text._replace(name=f"{len(texts)}/{Path(text.name).name}"))
        if (size := size + int(text.document.is_word.sum())) >= words:
            break
    with warnings.catch_warnings(action="ignore"):
        return Study(replace(materials, texts=texts, labels=[]))


def measure(browser, path: Path, view: str) -> str:
    page = browser.new_page()
    session = page.context.new_cdp_session(page)
    session.send("Performance.enable", {"timeDomain": "threadTicks"})

    def processor_time() -> float:
        metrics = session.send("Performance.getMetrics")["metrics"]
        return next(each["value"] for each in metrics if each["name"] == "ThreadTime")

    def timed(action, *arguments) -> tuple[float, float]:
        used, start = processor_time(), time.perf_counter()
        action(*arguments)
        return time.perf_counter() - start, processor_time() - used

    def open_page() -> None:
        page.goto(f"{path.as_uri()}#view={view}", timeout=0)
        page.wait_for_selector(READY, timeout=0)

    opening = timed(open_page)
    changes = [(f"filter-{name}", value) for name, value in FILTERS] + SEARCHES * (view == "search")
    clock, used = zip(*(timed(page.evaluate, CHANGE, change) for change in changes), strict=True)
    page.close()
    return (
        f"{view}: opens in {opening[0]:.2f} s ({opening[1]:.2f}); a filter takes "
        f"{statistics.median(clock):.2f} s ({statistics.median(used):.2f}), "
        f"and at most {max(clock):.2f} ({max(used):.2f})"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--words", type=int, default=1_000_000)
    parser.add_argument("--picture", type=Path)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
        if args.picture:
            page = browser.new_page(viewport={"width": 1200, "height": 1110})
            page.goto((args.folder / "report.html").resolve().as_uri())
            page.wait_for_selector(READY)
            page.screenshot(path=args.picture)
            return
        study, path = enlarged(args.folder, args.words), Path(folder, "report.html")
        with path.open("w", encoding="utf-8") as file:
            write_study_page(file, study)
        print(f"{study.corpus.sizes.sum():,} words: {path.stat().st_size / 1e6:.1f} MB")
        for view in VIEWS:
            print(measure(browser, path, view))


if __name__ == "__main__":
    main()
