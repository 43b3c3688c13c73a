"""A pretrained encoder that never trains, and so runs once for each sentence."""

import hashlib
from functools import lru_cache
from typing import Any

import torch
from allennlp.common.checks import ConfigurationError
from allennlp.modules import ScalarMix, TokenEmbedder
from torch.nn.utils.rnn import pad_sequence

from metaphor_allennlp.core.vector_cache import VectorCache
from metaphor_allennlp.data import hub
from metaphor_allennlp.detection.engines.encoder_files import encoder_revision
from metaphor_allennlp.detection.engines.pieces import Spans, window_size
from metaphor_allennlp.modules import pieces

_PIECES_PER_PASS = 1024


@lru_cache(maxsize=2)  # The folds of a cross-validation share one copy.
def _shared_encoder(model_name: str, revision: str, dtype: torch.dtype, depth: int) -> Any:
    return hub.load_encoder(model_name, dtype, num_hidden_layers=depth).eval().requires_grad_(False)


@TokenEmbedder.register("frozen_encoder")
class FrozenEncoder(TokenEmbedder):
    """Embeds each word as a learned mix of the layers of a pretrained encoder that never trains.

    It takes the `word_pieces` indexer, and gives (batch, words, hidden_size).

    `layers` lists the layers to use (0 is the embedding layer, -1 the last; the default is all).
    They are averaged in `bands` runs of neighbours, and the mix has one weight a band. A word takes
    `2 * bands * hidden_size` bytes in the cache; `null` gives each layer its own band.

    The encoder is no part of this module's state: it is named in the config, and is loaded only
    when a sentence is not in the cache. Only training and `reproduce` add to the cache, so using a
    model leaves no trace of a text there.
    """

    def __init__(
        self,
        model_name: str,
        layers: list[int] | None = None,
        bands: int | None = 5,
        precision: str = "auto",
        cache: bool = True,
    ) -> None:
        super().__init__()
        config = hub.load_config(model_name)
        count = config.num_hidden_layers + 1
        if bands is not None and bands < 1:
            raise ConfigurationError(f"bands must be at least 1, not {bands}")
        if any(not -count <= layer < count for layer in layers or ()):
            raise ConfigurationError(f"{model_name} has layers 0 to {count - 1}, not {layers}")
        self.layers = [layer % count for layer in layers or range(count)]
        self._bands = min(bands or count, len(self.layers))
        # One layer more than is read, since some families normalise whichever layer is the last.
        self._depth = min(max(self.layers) + 1, count - 1)
        self._dim = config.hidden_size
        self._window = window_size(config.max_position_embeddings)
        self.model_name = model_name
        self._revision = encoder_revision(model_name)
        self._precision = precision
        self._cache = VectorCache() if cache else None
        self.adds_to_cache = False
        self.mix = ScalarMix(self._bands, trainable=self._bands > 1)

    def get_output_dim(self) -> int:
        return self._dim

    def forward(self, piece_counts: torch.Tensor, piece_ids: torch.Tensor) -> torch.Tensor:
        """(batch, words) counts and (batch, pieces) ids to (batch, words, hidden_size)."""
        self.adds_to_cache |= self.training
        device = piece_ids.device
        dtype = hub.choose_dtype(self._precision, device)
        ids = pieces.unpadded(piece_ids, piece_counts)
        counts = [[count for count in row if count] for row in piece_counts.tolist()]
        keys = [self._key(*sentence, dtype) for sentence in zip(ids, counts, strict=True)]
        found = [self._cache.get(key) if self._cache else None for key in keys]
        flat = {n: torch.from_numpy(each) for n, each in enumerate(found) if each is not None}
        missing = [index for index in range(len(ids)) if index not in flat]
        encoded = self._encode([ids[index] for index in missing], dtype, device)
        if missing:
            sizes = torch.tensor([count for index in missing for count in counts[index]])
            # Rounding here makes a run with no cache, a cold one and a warm one agree.
            means = pieces.mean_of_pieces(torch.cat(encoded).cpu(), sizes).half()
            flat |= zip(missing, means.split([len(counts[n]) for n in missing]), strict=True)
        if self._cache and missing and self.adds_to_cache:
            self._cache.put({keys[index]: flat[index].numpy() for index in missing})
        sentences = [flat[index].view(-1, self._bands, self._dim) for index in range(len(ids))]
        bands = pad_sequence(sentences, batch_first=True).to(device).float()
        return self.mix(bands.unbind(2))

    def _key(self, ids: list[int], counts: list[int], dtype: torch.dtype) -> str:
        parts = (self._revision, str(dtype), self._depth, self.layers, self._bands, ids, counts)
        return hashlib.sha256(repr(parts).encode()).hexdigest()

    @torch.no_grad()
    def _encode(
        self, sentences: list[list[int]], dtype: torch.dtype, device: torch.device
    ) -> list[torch.Tensor]:
        """A (pieces, bands * hidden_size) tensor for each sentence."""
        if not sentences:
            return []
        encoder = _shared_encoder(self.model_name, self._revision, dtype, self._depth).to(device)
        tokenizer = hub.load_tokenizer(self.model_name)

        def encode(spans: Spans) -> torch.Tensor:
            inputs = pieces.encoder_inputs(
                [sentences[row][span] for row, span in spans], tokenizer, device
            )
            states = encoder(**inputs, output_hidden_states=True).hidden_states
            layers = torch.stack([states[layer] for layer in self.layers])
            return torch.cat([b.float().mean(0) for b in layers.tensor_split(self._bands)], -1)

        return pieces.encode_in_windows(sentences, encode, self._window, _PIECES_PER_PASS, device)[
            0
        ]
