"""The page's size, and how long Chromium takes to open it and to answer a filter.

Usage: python benchmarks/study_page.py speeches/ [--words N] [--picture FILE] [options of `study`]

The texts are repeated up to a million words, and grouped by folder. Values that the model did not
give are drawn at random, which compresses worst. `--picture` saves the overview of the real texts.
"""

import argparse
import shutil
import statistics
import tempfile
import time
from dataclasses import replace
from itertools import cycle
from pathlib import Path

import numpy as np
from playwright.sync_api import sync_playwright
from study_shuffles import marked_from

from metaphor_allennlp.study import results
from metaphor_allennlp.study.corpus import Corpus
from metaphor_allennlp.study.findings import findings_of

READY = "main[aria-busy=false]"
# From the input event to the end of the frame that shows its result.
FILTER = """([id, value]) => new Promise((done) => {
  const [control, start] = [document.getElementById(id), performance.now()];
  control.value = value;
  control.dispatchEvent(new Event("input"));
  requestAnimationFrame(() => setTimeout(() => done(performance.now() - start)));
})"""
CHANGES = [("threshold", 0.7), ("threshold", 0.01), ("pos", "VERB"), ("pos", ""), ("novelty", 0)]
CHANGES += [("novelty", -1), ("threshold", 0.5)]


def with_every_value(text, generator):
    def of_marks(values):
        return [v if mark else None for v, mark in zip(values, text.marked, strict=True)]

    domains = generator.integers(88, size=len(text)).tolist()
    values = {
        "pos": generator.choice(["ADJ", "ADP", "DET", "NOUN", "VERB"], len(text)).tolist(),
        "novelty": of_marks(generator.uniform(-1, 1, len(text)).tolist()),
        "domain": of_marks([f"DOMAIN_{n}" for n in domains]),
        "domain_family": of_marks([f"family {n // 4}" for n in domains]),
    }
    senses = generator.integers(51, size=(len(text), 22), dtype=np.int8)
    return replace(text, values=values | text.values, senses=senses)


def page_of(texts, folder: Path) -> Path:
    corpus = Corpus(texts, [Path(text.name).parent.name for text in texts])
    results.write_results(folder, findings_of(corpus, 200, 13, None), {}, [])
    return folder / results.PAGE


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--words", type=int, default=1_000_000)
    parser.add_argument("--picture", type=Path)
    args, texts = marked_from(parser)
    many, generator = [], np.random.default_rng(0)
    for text in cycle(texts):
        many.append(with_every_value(text, generator))
        if (words := sum(map(len, many))) >= args.words:
            break
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        if args.picture:
            page = browser.new_page(viewport={"width": 1100, "height": 740})
            page.goto(page_of(texts, Path(folder)).as_uri())
            page.wait_for_selector(READY)
            page.screenshot(path=args.picture)
            return
        path = page_of(many, Path(folder))
        print(f"{words:,} words: {path.stat().st_size / 1e6:.1f} MB")
        for view in ("overview", "fresh", "domains", "search", "text"):
            page = browser.new_page()
            start = time.perf_counter()
            page.goto(f"{path.as_uri()}#view={view}")
            page.wait_for_selector(READY)
            opened = time.perf_counter() - start
            changes = CHANGES + [("query", "f*"), ("query", "")] * (view == "search")
            times = [page.evaluate(FILTER, change) for change in changes * 3]
            print(
                f"{view}: opens in {opened:.2f} s; a filter takes "
                f"{statistics.median(times):.0f} ms, and at most {max(times):.0f}"
            )
            page.close()


if __name__ == "__main__":
    main()
