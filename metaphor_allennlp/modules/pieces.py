"""Between word pieces and words, for sentences of any length."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import accumulate, chain
from typing import Any

import torch

Spans = list[tuple[int, slice]]  # The number of a sentence, and some of its pieces.


def window_size(config: Any) -> int:
    """The pieces of text that fit in one pass. RoBERTa reserves two positions, and we add two."""
    return config.max_position_embeddings - 4


@dataclass(frozen=True)
class Window:
    """The encoder sees the pieces `seen`; `kept` is the part of its output that is used."""

    seen: slice
    kept: slice


def windows(length: int, size: int) -> list[Window]:
    """Cover `length` pieces so that each has context on both sides, wherever the text has any."""
    margin = size // 4
    found, done = [], 0
    while done < length:
        start = max(0, min(done - margin, length - size))
        end = min(start + size, length)
        until = end if end == length else end - margin
        found.append(Window(slice(start, end), slice(done - start, until - start)))
        done = until
    return found


def encode_in_windows(
    sentences: list[list[int]],
    encode: Callable[[Spans], torch.Tensor],
    size: int,
    budget: int,
    padding: float = math.inf,
    run: Callable[..., Iterable[torch.Tensor]] = map,
) -> tuple[list[torch.Tensor], list[torch.Tensor]]:
    """Run `encode`, which frames its spans, on passes of about `budget` padded pieces.
    A pass ends sooner if it would hold more than `padding` pieces of padding. `run` maps
    `encode` over the passes.

    Returns two (pieces, dim) tensors a sentence: the vector of each piece, and the vector of the
    opening special piece of its window.
    """
    plans = [windows(len(ids), size) for ids in sentences]
    seen = [(row, window.seen) for row, plan in enumerate(plans) for window in plan]
    lengths = [span.stop - span.start for _, span in seen]
    waiting = sorted(range(len(seen)), key=lambda index: -lengths[index])
    passes = []
    while waiting:
        longest = lengths[waiting[0]]
        fitting = waiting[: max(1, budget // (longest + 2))]
        count = sum(total <= padding for total in accumulate(longest - lengths[n] for n in fitting))
        passes.append(waiting[:count])
        del waiting[:count]
    encoded = run(encode, ([seen[index] for index in batch] for batch in passes))
    outputs = dict(zip(chain(*passes), chain(*encoded), strict=True))
    in_order = (outputs[index] for index in range(len(seen)))
    vectors, openings = [], []
    for plan in plans:
        parts = [(output[1:][w.kept], output[0]) for w, output in zip(plan, in_order, strict=False)]
        vectors.append(torch.cat([kept for kept, _ in parts]))
        openings.append(torch.cat([opening.expand_as(kept) for kept, opening in parts]))
    return vectors, openings


def framed(sequences: list[list[int]], tokenizer: Any, device: torch.device) -> dict[str, Any]:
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
