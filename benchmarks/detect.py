"""Times `detect` with `base` beside other ways to run roberta-base over the same text.

Usage: python benchmarks/detect.py [--sentences N] [--rounds N]

The text is sentences from VUA-20's dev set. The contenders take turns, round after round, and a
ratio is taken within each round. Loading is left out, and a first round that fills the caches.
"""

import argparse
import io
import resource
import statistics
import time

import torch
import transformers

import metaphor_allennlp
from metaphor_allennlp import hub
from metaphor_allennlp.corpora.named import read_sentences
from metaphor_allennlp.corpora.sentence import merge_targets
from metaphor_allennlp.detection.writers import JsonLinesWriter

PAPERS_LENGTH = 150
PAPERS_BATCH = 16
PIECES_IN_A_PRODUCT = 1024


def ours(detector, text):
    def run():
        writer = JsonLinesWriter(io.StringIO(), blank_lines=False)
        writer.begin_document("text")
        for _, sentence in detector._mark_documents([(None, [text])], explain=False):
            if sentence:
                writer.write(sentence)

    return run


def pipeline(folder, dtype):
    return transformers.pipeline("token-classification", str(folder), dtype=dtype, device="cpu")


def products(model, pieces):
    """The encoder's linear layers alone, on as many rows as the text has pieces."""
    layers = [each for each in model.encoder.modules() if isinstance(each, torch.nn.Linear)]
    widths = {layer.in_features for layer in layers}
    inputs = {n: torch.randn(PIECES_IN_A_PRODUCT, n, dtype=model.dtype) for n in widths}
    return lambda: [layer(inputs[layer.in_features]).shape for layer in layers], (
        pieces / PIECES_IN_A_PRODUCT
    )


def contenders(detector, sentences, words):
    """Each has a function, and how many calls of it would cover the text."""
    folder = hub.encoder_folder(detector._tagger._predictor._model.encoder.model_name)
    dtype = hub.choose_dtype("auto", torch.device("cpu"))
    plain, tuned = pipeline(folder, torch.float32), pipeline(folder, dtype)
    pieces = sum(map(len, plain.tokenizer(sentences)["input_ids"]))
    in_order, some = sorted(sentences, key=len), sentences[::4]
    share = pieces / sum(map(len, plain.tokenizer(some)["input_ids"]))
    padded = plain.tokenizer(
        sentences[:PAPERS_BATCH],
        padding="max_length",
        truncation=True,
        max_length=PAPERS_LENGTH,
        return_tensors="pt",
    )
    return {
        "detect": (ours(detector, "\n\n".join(sentences)), 1),
        "pipeline, float32, a sentence at a time": (lambda: [plain(s) for s in some], share),
        "pipeline, tuned": (lambda: tuned(in_order, batch_size=16), 1),
        "a pass a word, padded": (lambda: plain.model(**padded), words / PAPERS_BATCH),
        "matrix products alone": products(tuned.model.base_model, pieces),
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

    detector = metaphor_allennlp.load("base")
    ours(detector, "\n\n".join(sentences))()
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024
    timed = contenders(detector, sentences, words)
    seconds = {name: [] for name in timed}
    for _ in range(args.rounds + 1):
        for name, (run, calls) in timed.items():
            start = time.perf_counter()
            run()
            seconds[name].append((time.perf_counter() - start) * calls)

    print(
        f"{words:,} words; {torch.get_num_threads()} threads; "
        f"{torch.backends.cpu.get_cpu_capability()}, VNNI {torch.cpu._is_vnni_supported()}, "
        f"bfloat16 {torch.cpu._is_avx512_bf16_supported()}; detect's peak {peak / 1e9:.2f} GB"
    )
    for name, times in seconds.items():
        ratios = [theirs / own for theirs, own in zip(times, seconds["detect"], strict=True)][1:]
        print(
            f"{name:42}{words / statistics.median(times[1:]):8,.0f} words a second; detect is "
            f"{statistics.median(ratios):.2f} times that ({min(ratios):.2f} to {max(ratios):.2f})"
        )


if __name__ == "__main__":
    main()
