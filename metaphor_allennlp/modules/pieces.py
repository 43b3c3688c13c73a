"""Between word pieces and words on torch, for sentences of any length."""

from collections.abc import Callable
from itertools import chain
from typing import Any

import torch

from metaphor_allennlp.detection.engines.pieces import Passes, Spans

_PIECES_PER_PASS_ON_A_GPU = 8192


def encode_in_windows(
    sentences: list[list[int]],
    encode: Callable[[Spans], torch.Tensor],
    size: int,
    budget: int,
    device: torch.device,
) -> tuple[list[torch.Tensor], list[torch.Tensor]]:
    """Run `encode`, which adds the special pieces, on passes of about `budget` padded pieces.

    Returns two (pieces, dim) tensors a sentence: the vector of each piece, and the vector that
    stands for its whole window.
    """
    passes = Passes(sentences, size, budget if device.type == "cpu" else _PIECES_PER_PASS_ON_A_GPU)
    outputs = list(map(encode, passes.spans))
    # Row numbers are sliced in place of the vectors, which one operation then gathers.
    numbered, done = [], 0
    for count, width, _ in (output.shape for output in outputs):
        numbered.append([range(done + n * width, done + (n + 1) * width) for n in range(count)])
        done += count * width
    windows = list(chain(*passes.by_sentence(numbered)))
    own = [row for kept, _ in windows for row in kept]
    whole = [first for kept, first in windows for _ in kept]
    flat = torch.cat([output.flatten(0, 1) for output in outputs])
    lengths = list(map(len, sentences))

    def gathered(rows: list[int]) -> list[torch.Tensor]:
        return list(flat.index_select(0, torch.tensor(rows, device=device)).split(lengths))

    return gathered(own), gathered(whole)


def encoder_inputs(
    sequences: list[list[int]], tokenizer: Any, device: torch.device
) -> dict[str, Any]:
    """The encoder's inputs: each sequence between its special pieces, padded to the longest."""
    rows = [[tokenizer.cls_token_id, *ids, tokenizer.sep_token_id] for ids in sequences]
    width = max(map(len, rows))
    padded = [row + [tokenizer.pad_token_id] * (width - len(row)) for row in rows]
    lengths = torch.tensor([len(row) for row in rows], device=device)
    return {
        "input_ids": torch.tensor(padded, device=device),
        "attention_mask": (torch.arange(width, device=device) < lengths.unsqueeze(1)).long(),
    }


def unpadded(piece_ids: torch.Tensor, piece_counts: torch.Tensor) -> list[list[int]]:
    totals = piece_counts.sum(1).tolist()
    return [ids[:total] for ids, total in zip(piece_ids.tolist(), totals, strict=True)]


def mean_of_pieces(vectors: torch.Tensor, counts: torch.Tensor) -> torch.Tensor:
    """(pieces, dim) vectors and the (words,) number of pieces in each word, to (words, dim)."""
    owners = torch.repeat_interleave(counts)
    sums = vectors.new_zeros(len(counts), vectors.size(1)).index_add(0, owners, vectors)
    return sums / counts.clamp(min=1).unsqueeze(1)
