"""Sensorimotor values that describe a word. They have no part in its score."""

from collections import Counter
from collections.abc import Iterable, Sequence

import torch
from allennlp.common import FromParams
from allennlp.common.util import lazy_groups_of
from torch.nn import functional

from metaphor_allennlp.core.corpora.named import lexicon_path
from metaphor_allennlp.core.lexicons.norms import DIMENSIONS, read_norms
from metaphor_allennlp.core.text.languages import language_named
from metaphor_allennlp.core.text.normalising import lookup_key
from metaphor_allennlp.shipping.heads.fitting import Encode

_SENTENCES = 4000
_USES = 5  # Of one word, so that the commonest words do not decide the fit.
_STEPS, _BATCH = 3000, 512


class SensorimotorProbe(torch.nn.Module, FromParams):
    """Gives a word its sensorimotor values, alone and in context.

    `basic` is a small network's estimate of the word's norm, from its basic meaning.

    `in_context` is a ridge regression from the encoder's `layer` to the norms. It is too small to
    learn each word by heart, and so answers for the sense. The contextual values are a mix of the
    two, of which `own_share` is `basic`. Both are fitted to `pretrained_file`, if that is given.
    """

    def __init__(
        self,
        input_dim: int,
        layer: int,
        own_share: float = 0.5,
        penalty: float = 0.1,
        hidden_dim: int = 384,
        pretrained_file: str | None = None,
    ) -> None:
        super().__init__()
        self.layer, self.own_share = layer, own_share
        self._penalty, self._norms = penalty, pretrained_file
        self.in_context = torch.nn.Linear(input_dim, len(DIMENSIONS))
        self.basic = torch.nn.Sequential(
            torch.nn.Linear(input_dim, hidden_dim),
            torch.nn.ReLU(),
            torch.nn.Linear(hidden_dim, len(DIMENSIONS)),
        )
        self.requires_grad_(False)

    def fit(self, sentences: Iterable[Sequence[str]], in_context: Encode, alone: Encode) -> None:
        if self._norms is None:
            return
        norms = read_norms(lexicon_path(self._norms))
        distinct = sorted(set(map(tuple, sentences)))
        chosen = distinct[:: 1 + len(distinct) // _SENTENCES]
        self._fit_in_context(chosen, norms, in_context)
        counts = Counter(lookup_key(word) for sentence in distinct for word in sentence)
        lemma = language_named().lemma
        forms = {word: norms[lemma(word)] for word in counts if lemma(word) in norms}
        self._fit_basic(forms | norms, counts, alone)

    def _fit_in_context(self, sentences: list, norms: dict[str, list], encode: Encode) -> None:
        used: Counter[str] = Counter()
        vectors, targets = [], []
        for batch in lazy_groups_of(sentences, 256):
            places = []
            for place, word in enumerate(lookup_key(word) for each in batch for word in each):
                if word in norms and used[word] < _USES:
                    used[word] += 1
                    places.append(place)
                    targets.append(norms[word])
            vectors.append(encode(batch)[places])
        x = torch.cat(vectors).double()
        y = x.new_tensor(targets)
        mean, scale = x.mean(0), x.std(0, correction=0).clamp(min=1e-3)
        x = (x - mean) / scale
        moments = x.T @ x / len(x) + self._penalty * torch.eye(x.size(1)).to(x)
        weight = torch.linalg.solve(moments, x.T @ y / len(x)).T / scale
        self.in_context.load_state_dict({"weight": weight, "bias": y.mean(0) - weight @ mean})

    def _fit_basic(self, norms: dict[str, list], counts: Counter[str], encode: Encode) -> None:
        """Train the network on the norms, drawing a word more often if the text has it often."""
        words = [word for word in norms if " " not in word]
        x = torch.cat([encode([batch]) for batch in lazy_groups_of(words, 4096)])
        y = x.new_tensor([norms[word] for word in words])
        chances = torch.tensor([min(counts[word], 100) + 0.25 for word in words]).sqrt()
        steps = min(_STEPS, len(words))
        draws = torch.multinomial(chances, steps * _BATCH, replacement=True).view(steps, _BATCH)
        optimizer = torch.optim.AdamW(self.basic.requires_grad_().parameters(), weight_decay=0.05)
        schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 1e-2, total_steps=steps)
        with torch.enable_grad():
            for rows in draws.to(x.device):
                functional.mse_loss(self.basic(x[rows]), y[rows]).backward()
                optimizer.step()
                schedule.step()
                optimizer.zero_grad()
        self.requires_grad_(False)
