"""Times `detect` beside other ways to run roberta-base over the same text.

Usage: python benchmarks/detect.py [--sentences N] [--rounds N]

The text is sentences from VUA-20's dev set. The contenders take turns, round after round, and a
ratio is taken within each round. Loading is left out, and so is a first round. Our models forget
the text's words before each round.
Contenders 1 and 3 run on a part of the text, and their times are multiplied up.
"""

import argparse
import io
import statistics
import tempfile
import time
from pathlib import Path

import torch
import transformers
from measuring import command, processor

import metaphor_allennlp
from metaphor_allennlp.core.corpora.named import read_sentences
from metaphor_allennlp.core.formats.json_lines import JsonLinesWriter
from metaphor_allennlp.core.labels.sentence import merge_targets
from metaphor_allennlp.data import hub
from metaphor_allennlp.detection.engines import packed
from metaphor_allennlp.detection.engines.encoder_files import encoder_folder

MODELS = ("base", "mini")
PAPERS_LENGTH = 150
PAPERS_BATCH = 4
TUNED_BATCH = 16


def ours(model, text):
    detector = metaphor_allennlp.load(model)

    def run():
        detector._engine._engine._remembered.clear()
        writer = JsonLinesWriter(io.StringIO(), False, detector.value_names)
        for document in detector.stream([text], explain=False):
            writer.write(document)

    return run


def pipeline(folder, dtype):
    return transformers.pipeline("token-classification", str(folder), dtype=dtype, device="cpu")


def peers(sentences, words):
    """By name, each contender's function, and how many calls of it would cover the text."""
    folder = encoder_folder(packed.load("base").config["model"]["encoder"]["model_name"])
    dtype = hub.choose_dtype("auto", torch.device("cpu"))
    plain, tuned = pipeline(folder, torch.float32), pipeline(folder, dtype)
    lengths = {s: len(plain.tokenizer(s)["input_ids"]) for s in sentences}
    pieces = sum(map(lengths.get, sentences))
    in_order, some = sorted(sentences, key=lengths.get), sentences[::4]
    padded = plain.tokenizer(
        sentences[:PAPERS_BATCH],
        padding="max_length",
        truncation=True,
        max_length=PAPERS_LENGTH,
        return_tensors="pt",
    )
    return {
        "1. pipeline, float32, a sentence at a time": (
            lambda: [plain(s) for s in some],
            pieces / sum(map(lengths.get, some)),
        ),
        "2. pipeline, tuned": (lambda: tuned(in_order, batch_size=TUNED_BATCH), 1),
        "3. per-target classifier, padded": (lambda: plain.model(**padded), words / PAPERS_BATCH),
    }


@torch.no_grad()
def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sentences", type=int, default=300)
    parser.add_argument("--rounds", type=int, default=3)
    args = parser.parse_args()
    transformers.logging.set_verbosity_error()
    rows = merge_targets(read_sentences("vua20/dev"))[: args.sentences]
    sentences, words = [" ".join(row.words) for row in rows], sum(len(row.words) for row in rows)
    text = "\n\n".join(sentences)

    timed = {model: (ours(model, text), 1) for model in MODELS} | peers(sentences, words)
    seconds = {name: [] for name in timed}
    for _ in range(args.rounds + 1):
        for name, (run, calls) in timed.items():
            start = time.perf_counter()
            run()
            seconds[name].append((time.perf_counter() - start) * calls)

    print(f"{words:,} words; {processor()}")
    print(f"{'':46}{'words/s':>8}", *(f"{f'{model}, times as fast':>28}" for model in MODELS))
    for name, times in seconds.items():
        cells = []
        for model in MODELS:
            ratios = [theirs / own for theirs, own in zip(times, seconds[model], strict=True)][1:]
            cells.append(
                f"{statistics.median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f})"
            )
        speed = words / statistics.median(times[1:])
        print(f"{name:46}{speed:8,.0f}", *(f"{cell:>28}" for cell in cells))
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "text.txt")).write_text(text)
        for model in MODELS:
            _, peak = command("detect", path, "--model", model)
            print(f"detect with {model} peaks at {peak:.2f} GB")


if __name__ == "__main__":
    main()
