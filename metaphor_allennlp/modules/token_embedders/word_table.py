"""A look-up from words to rows of numbers, which is saved with a model's weights."""

from collections.abc import Sequence
from typing import Any

import torch

from metaphor_allennlp.core.errors import MetaphorError
from metaphor_allennlp.data.token_indexers.keys import word_key


class WordTable(torch.nn.Module):
    """Looks up a row of numbers for each word's hash.

    Loading weights replaces the whole table, so an archive needs none of its source files.
    """

    keys: torch.Tensor
    rows: torch.Tensor

    def __init__(self, words: Sequence[str], rows: torch.Tensor) -> None:
        super().__init__()
        keys = torch.tensor([word_key(word) for word in words], dtype=torch.long)
        keys, order = keys.sort(stable=True)
        self.register_buffer("keys", keys)
        self.register_buffer("rows", rows[order])

    def forward(self, *forms: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        """Look up keys of shape (...), trying each form in turn.

        Returns the rows, (..., width) and zero for a word not in the table, and which were found.
        """
        if not len(self.keys):
            raise MetaphorError(
                "a table of words is empty: an embedder needs its pretrained_file, and "
                "literal_uses needs the resumable trainer"
            )
        places = torch.zeros_like(forms[0])
        found = torch.zeros_like(forms[0], dtype=torch.bool)
        for keys in reversed(forms):
            nearest = torch.searchsorted(self.keys, keys.contiguous()).clamp(max=len(self.keys) - 1)
            matched = self.keys[nearest] == keys
            places, found = torch.where(matched, nearest, places), found | matched
        return self.rows[places].float() * found.unsqueeze(-1), found

    def _load_from_state_dict(
        self, state_dict: dict[str, Any], prefix: str, *args: Any, **kwargs: Any
    ) -> None:
        for name in ("keys", "rows"):
            if prefix + name in state_dict:
                setattr(self, name, getattr(self, name).new_empty(state_dict[prefix + name].shape))
        super()._load_from_state_dict(state_dict, prefix, *args, **kwargs)
