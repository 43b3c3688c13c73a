"""Words to an encoder's pieces, and sentences of any length to passes of the encoder."""

import math
from collections.abc import Iterable, Sequence, Sized
from dataclasses import dataclass
from itertools import accumulate, pairwise, starmap
from typing import Any, cast

from tokenizers import Tokenizer

Spans = list[tuple[int, slice]]  # The number of a sentence, and some of its pieces.


def split_words(tokenizer: Tokenizer, unknown: int, words: Sequence[str]) -> list[list[int]]:
    """The piece ids of each word. A word that has none, being empty or invisible, is unknown."""
    tokenizer.encode_special_tokens = True  # A `[SEP]` or `<s>` in a user's text stays text.
    tokenizer.no_padding()
    tokenizer.no_truncation()
    added = tokenizer.get_added_tokens_decoder()
    special = {n: each.content for n, each in added.items() if each.special and n != unknown}
    encodable = [word.encode("utf-8", "replace").decode("utf-8") for word in words]
    encoding = tokenizer.encode(encodable, is_pretokenized=True, add_special_tokens=False)
    pieces: list[list[int]] = [[] for _ in words]
    owners = cast(list[int], encoding.word_ids)  # Only special pieces have none.
    for word, piece in zip(owners, encoding.ids, strict=True):
        if piece in special:  # SentencePiece's vocabularies hold them as ordinary pieces too.
            letters = map(tokenizer.token_to_id, special[piece])
            pieces[word] += [unknown if letter is None else letter for letter in letters]
        else:
            pieces[word].append(piece)
    return [ids or [unknown] for ids in pieces]


def stretches(groups: Iterable[Sized]) -> list[slice]:
    """Where each group's members lie, when all are put in a row."""
    return list(starmap(slice, pairwise(accumulate(map(len, groups), initial=0))))


def cut(row: Any, groups: Iterable[Sized]) -> list[Any]:
    """From a value for each word to the values of each sentence."""
    return [row[stretch] for stretch in stretches(groups)]


def window_size(positions: int) -> int:
    """The pieces of text that fit in one pass. RoBERTa reserves two positions, and we add two."""
    return positions - 4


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


class Passes:
    """The sentences' windows, sorted into passes of about `budget` padded pieces.

    A pass ends sooner if it would hold more than `padding` pieces of padding.
    """

    def __init__(
        self, sentences: list[list[int]], size: int, budget: int, padding: float = math.inf
    ) -> None:
        self._plans = [windows(len(ids), size) for ids in sentences]
        seen = [(row, window.seen) for row, plan in enumerate(self._plans) for window in plan]
        lengths = [span.stop - span.start for _, span in seen]
        self._order = sorted(range(len(seen)), key=lambda index: -lengths[index])
        self.spans: list[Spans] = []
        done = 0
        while done < len(seen):
            longest = lengths[self._order[done]]
            fitting = self._order[done : done + max(1, budget // (longest + 2))]
            totals = accumulate(longest - lengths[index] for index in fitting)
            count = sum(total <= padding for total in totals)
            self.spans.append([seen[index] for index in fitting[:count]])
            done += count

    def by_sentence(self, outputs: Sequence) -> list[list[tuple]]:
        """Takes each pass's (rows, pieces, dim) output. For each window of each sentence, gives the
        vectors of the pieces that are kept, and that of its first special piece."""
        rows = dict(zip(self._order, (row for output in outputs for row in output), strict=True))
        in_order = (rows[index] for index in range(len(rows)))
        return [
            [(row[1:][window.kept], row[0]) for window, row in zip(plan, in_order, strict=False)]
            for plan in self._plans
        ]
