"""Fits a further head to the trained encoder, which takes one pass and no steps of training."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import Any

import torch
from allennlp.common import FromParams
from allennlp.common.checks import ConfigurationError
from allennlp.common.util import lazy_groups_of
from torch.nn import functional

from metaphor_allennlp.core.corpora.named import read_sentences
from metaphor_allennlp.core.errors import MetaphorError
from metaphor_allennlp.core.labels.sentence import Sentence, Target, around_targets
from metaphor_allennlp.core.lexicons.source_lexicon import load_lexicon
from metaphor_allennlp.core.text.languages import language_named
from metaphor_allennlp.core.text.normalising import without_mojibake
from metaphor_allennlp.detection.engines.pieces import cut
from metaphor_allennlp.shipping.mixture import Source

Encode = Callable[[Sequence[Sequence[str]]], torch.Tensor]  # Sentences to a vector for each word.
Losses = Callable[[torch.Tensor, torch.Tensor], torch.Tensor]

ANY_WORD = -1  # Stands for the index of a word that the data does not name.

_STEPS = 60
_USES_OF_A_LEMMA = 2
_PLACING_PENALTY = 0.001


def remembering(encode: Encode) -> Encode:
    """Wrap an encoder so that it reads each sentence once."""
    known: dict[tuple[str, ...], torch.Tensor] = {}

    def remembered(sentences: Sequence[Sequence[str]]) -> torch.Tensor:
        if new := [each for each in map(tuple, sentences) if each not in known]:
            known.update(zip(new, cut(encode(new), new), strict=True))
        return torch.cat([known[tuple(each)] for each in sentences])

    return remembered


class HeadFit(FromParams):
    """Fits a head to the trained encoder, as a regression on `data` and the data sets in `also`.

    `penalty` weighs the squared weights of its standardised inputs. `around` and `every` save time,
    as in a mixture's sources; `every` applies to `data` alone. A domain head also learns the source
    lexicon, from uses of its words in `lexicon_words_in`.
    """

    def __init__(
        self,
        data: str,
        penalty: float,
        around: int | None = None,
        every: int = 1,
        also: list[str] | None = None,
        lexicon_words_in: list[str] | None = None,
    ) -> None:
        if penalty <= 0:
            raise ConfigurationError(f"the penalty must be over 0, not {penalty}")
        self._data, self._penalty, self._around, self._every = data, penalty, around, every
        self._also, self._lexicon_words_in = also or [], lexicon_words_in or []

    def apply(self, name: str, head: Any, in_context: Encode, alone: Encode) -> None:
        """Set the head's weights. The two functions give each word's two vectors."""
        values_in = partial(head.values_in, name)
        inputs, places, sentences = [], [], []
        wanted: list[Any] = []
        start = 0
        for batch in lazy_groups_of(sorted(self._rows(name, head, alone), key=_length), 128):
            words = [list(map(without_mojibake, row.words)) for row in batch]
            vectors = head.inputs(in_context(words), alone(words))
            for each, values in zip(cut(vectors, words), map(values_in, batch), strict=True):
                kept = range(len(each)) if head.reads_sentence else list(values)
                inputs.append(each[kept])
                places += [start + kept.index(place) for place in values]
                wanted += values.values()
                sentences.append(slice(start, start := start + len(inputs[-1])))
        loss = head.loss_of(places, wanted, sentences)
        fitted = minimised(torch.cat(inputs), loss, head.linear.out_features, self._penalty)
        head.linear.load_state_dict(fitted.state_dict())

    def _rows(self, name: str, head: Any, alone: Encode) -> list[Sentence]:
        language, values_in = language_named(), partial(head.values_in, name)
        rows = Source(self._data, every=self._every).read(language)
        if not any(map(values_in, rows)):
            raise MetaphorError(f"{self._data}: has no values for the head {name}")
        rows += [row for data in self._also for row in Source(data).read(language)]
        if any(ANY_WORD in values_in(row) for row in rows):
            placed = with_words_inferred([row for row in rows if row.domain], head, alone)
            rows = [*placed, *(row for row in rows if not row.domain)]
        rows += lexicon_uses(
            [row for data in self._lexicon_words_in for row in read_sentences(data)]
        )
        if self._around is not None:
            rows = [around_targets(row, self._around) for row in rows]
        return list(filter(values_in, rows))


def lexicon_uses(rows: list[Sentence]) -> list[Sentence]:
    """Pick a few uses of each lemma that has one sense in the lexicon, its metaphors first."""
    lexicon, lemma = load_lexicon(), language_named().lemma
    uses = sorted(((row, t) for row in rows for t in row.targets), key=lambda use: not use[1].label)
    counts: Counter[str] = Counter()
    chosen = []
    for row, target in uses:
        word = row.words[target.index].lower()
        senses = lexicon.senses(word, lemma(word, target.pos), target.pos)
        if len(senses) == 1 and counts[senses[0].lemma] < _USES_OF_A_LEMMA:
            counts[senses[0].lemma] += 1
            chosen.append(
                Sentence(row.words, (replace(target, values={"domain": senses[0].domain}),))
            )
    return chosen


def _length(row: Sentence) -> int:
    return len(row.words)


def with_words_inferred(rows: list[Sentence], head: Any, alone: Encode) -> list[Sentence]:
    """Give each row that has a domain and no word the word that best fits that domain.

    Both likenesses are of words alone, and are learnt from the rows that do name their word.
    """
    vocabulary = {word: n for n, word in enumerate(dict.fromkeys(chain(*(r.words for r in rows))))}
    vectors = torch.cat([alone([batch]) for batch in lazy_groups_of(vocabulary, 4096)])
    named = [row for row in rows if row.targets]
    if not named:
        raise ConfigurationError("to fit a domain, some rows must name their word")
    targets = [(vocabulary[r.words[t.index]], t.value("domain")) for r in named for t in r.targets]
    numbers, domains = map(list, zip(*targets, strict=True))
    of_domain = regression(
        vectors[numbers], head.targets(domains).to(vectors), head.losses, _PLACING_PENALTY
    )
    uses, as_target = (
        torch.tensor(each).bincount(minlength=len(vocabulary)).to(vectors)
        for each in ([vocabulary[word] for row in named for word in row.words], numbers)
    )
    shares = (as_target / uses)[uses > 0].unsqueeze(1)
    is_target = regression(
        vectors[uses > 0], shares, functional.binary_cross_entropy_with_logits, _PLACING_PENALTY
    )
    likeness = functional.logsigmoid(is_target(vectors)) + of_domain(vectors).log_softmax(1)

    def inferred(row: Sentence) -> Sentence:
        fits = likeness[[vocabulary[word] for word in row.words], head.labels.index(row.domain)]
        return replace(row, targets=(Target(int(fits.argmax()), 1, values={"domain": row.domain}),))

    return [row if row.targets else inferred(row) for row in rows]


def regression(x: torch.Tensor, y: torch.Tensor, losses: Losses, penalty: float) -> torch.nn.Linear:
    return minimised(x, lambda outputs: losses(outputs, y).mean(), y.size(1), penalty)


def minimised(
    x: torch.Tensor, loss_of: Callable[[torch.Tensor], torch.Tensor], width: int, penalty: float
) -> torch.nn.Linear:
    """Fit a linear layer with L-BFGS. It takes inputs as they are, not standardised."""
    mean, scale = x.mean(0), x.std(0, correction=0).clamp(min=1e-2)
    x = (x - mean) / scale
    layer = torch.nn.Linear(x.size(1), width, device=x.device)
    torch.nn.init.normal_(layer.weight, std=1e-3)  # At zero, a pointer has no gradient.
    torch.nn.init.zeros_(layer.bias)
    optimizer = torch.optim.LBFGS(
        layer.parameters(), max_iter=_STEPS, history_size=20, line_search_fn="strong_wolfe"
    )

    def loss() -> torch.Tensor:
        optimizer.zero_grad()
        total = loss_of(layer(x)) + penalty * layer.weight.square().sum()
        total.backward()
        return total

    optimizer.step(loss)
    weight = layer.requires_grad_(False).weight / scale
    layer.load_state_dict({"weight": weight, "bias": layer.bias - weight @ mean})
    return layer
