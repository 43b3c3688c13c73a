"""A pretrained encoder that never trains, and so runs once for each sentence."""

import hashlib
from functools import lru_cache
from typing import Any

import torch
from allennlp.common.checks import ConfigurationError
from allennlp.modules import ScalarMix, TokenEmbedder
from torch.nn.utils.rnn import pad_sequence

from metaphor_allennlp import hub
from metaphor_allennlp.modules import pieces
from metaphor_allennlp.modules.vector_cache import VectorCache

_PIECES_PER_PASS = 1024


@lru_cache(maxsize=1)  # The folds of a cross-validation share one copy.
def _shared_encoder(model_name: str, revision: str, dtype: torch.dtype) -> Any:
    return hub.load_encoder(model_name, dtype).eval().requires_grad_(False)


@TokenEmbedder.register("frozen_encoder")
class FrozenEncoder(TokenEmbedder):
    """A learned mix of the encoder's layers, for each word. Takes the `word_pieces` indexer.

    The layers, the embedding layer included, are averaged in `bands` runs of neighbours, and the
    mix has one weight a band. A word takes `2 * bands * hidden_size` bytes in the cache; `null`
    gives each layer its own band.

    The encoder is no part of this module's state: it is named in the config, and is loaded only
    when a sentence is not in the cache.
    """

    def __init__(
        self,
        model_name: str,
        bands: int | None = 5,
        precision: str = "float32",
        cache: bool = True,
    ) -> None:
        super().__init__()
        if bands is not None and bands < 1:
            raise ConfigurationError(f"bands must be at least 1, not {bands}")
        config = hub.load_config(model_name)
        layers = config.num_hidden_layers + 1
        self._bands = min(bands or layers, layers)
        self._dim = config.hidden_size
        self._window = pieces.window_size(config)
        self._model_name = model_name
        self._revision = hub.encoder_revision(model_name)
        self._precision = precision
        self._cache = VectorCache() if cache else None
        self.mix = ScalarMix(self._bands)

    def get_output_dim(self) -> int:
        return self._dim

    def forward(
        self, piece_ids: torch.Tensor, piece_counts: torch.Tensor, mask: torch.Tensor
    ) -> torch.Tensor:
        """(batch, pieces) ids and (batch, words) counts to (batch, words, hidden_size)."""
        dtype = hub.choose_dtype(self._precision, piece_ids.device)
        ids = pieces.unpadded(piece_ids, piece_counts)
        counts = [row[row > 0] for row in piece_counts]
        keys = [self._key(*sentence, dtype) for sentence in zip(ids, counts, strict=True)]
        found = [self._cache.get(key) if self._cache else None for key in keys]
        flat = {index: vectors for index, vectors in enumerate(found) if vectors is not None}
        missing = [index for index in range(len(ids)) if index not in flat]
        encoded = self._encode([ids[index] for index in missing], dtype, piece_ids.device)
        for index, vectors in zip(missing, encoded, strict=True):
            # Rounding here makes a run with no cache, a cold one and a warm one agree.
            flat[index] = pieces.mean_of_pieces(vectors, counts[index]).half().cpu()
            if self._cache:
                self._cache.put(keys[index], flat[index])
        sentences = [flat[index].view(-1, self._bands, self._dim) for index in range(len(ids))]
        bands = pad_sequence(sentences, batch_first=True).to(piece_ids.device).float()
        return self.mix(bands.unbind(2))

    def _key(self, ids: list[int], counts: torch.Tensor, dtype: torch.dtype) -> str:
        parts = (self._revision, str(dtype), self._bands, ids, counts.tolist())
        return hashlib.sha256(repr(parts).encode()).hexdigest()

    @torch.no_grad()
    def _encode(
        self, sentences: list[list[int]], dtype: torch.dtype, device: torch.device
    ) -> list[torch.Tensor]:
        """A (pieces, bands * hidden_size) tensor for each sentence."""
        if not sentences:
            return []
        encoder = _shared_encoder(self._model_name, self._revision, dtype).to(device)
        tokenizer = hub.load_tokenizer(self._model_name)

        def encode(sequences: list[list[int]]) -> torch.Tensor:
            inputs = pieces.framed(sequences, tokenizer, device)
            layers = torch.stack(encoder(**inputs, output_hidden_states=True).hidden_states)
            return torch.cat([b.float().mean(0) for b in layers.tensor_split(self._bands)], -1)

        return pieces.encode_in_windows(sentences, encode, self._window, _PIECES_PER_PASS)[0]
