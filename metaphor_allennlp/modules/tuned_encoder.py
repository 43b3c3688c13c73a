"""A pretrained encoder that trains, whole or through low-rank adapters."""

from contextlib import AbstractContextManager, nullcontext
from typing import Any

import torch
from allennlp.common import FromParams
from allennlp.common.checks import ConfigurationError
from torch.nn.utils.rnn import pad_sequence

from metaphor_allennlp.data import hub
from metaphor_allennlp.detection.engines.pieces import Spans, window_size
from metaphor_allennlp.modules import pieces
from metaphor_allennlp.modules.needed_pieces import computing_only

_PIECES_PER_PASS = 2048
_PIECES_PER_PASS_IN_USE = 512  # Smaller passes hold less padding.


class TunedEncoder(torch.nn.Module, FromParams):
    """A pretrained encoder that gives each word piece a vector, and is trained further.

    With `adapter_rank`, only LoRA adapters on its linear layers train. `depth` keeps only its
    lowest layers, and `dropout` replaces its own rates. Weights that do not train are left out of
    the saved state, and come from `model_name` again.
    """

    def __init__(
        self,
        model_name: str,
        precision: str = "auto",
        adapter_rank: int | None = None,
        train_embeddings: bool = True,
        dropout: float | None = None,
        depth: int | None = None,
    ) -> None:
        super().__init__()
        self.model_name = model_name
        self._precision = precision
        own = hub.load_config(model_name).to_dict()  # Each family has its names for the rates.
        rates = [name for name in own if "dropout" in name and own[name] is not None]
        settings: dict[str, Any] = {} if dropout is None else dict.fromkeys(rates, dropout)
        if depth is not None:
            if not 0 < depth <= (most := hub.load_config(model_name).num_hidden_layers):
                raise ConfigurationError(f"depth must be from 1 to {most}, not {depth}")
            settings["num_hidden_layers"] = depth
        # The fused kernel for attention is slow on a CPU in bfloat16.
        self.transformer = hub.load_encoder(model_name, attention="eager", **settings).train()
        self.window = window_size(self.transformer.config.max_position_embeddings)
        self.transformer.get_input_embeddings().requires_grad_(train_embeddings)
        self._adapted = _add_adapters(self.transformer, adapter_rank) if adapter_rank else []
        self._frozen = [name for name, p in self.named_parameters() if not p.requires_grad]
        self.register_state_dict_post_hook(_leave_out_frozen)
        self.register_load_state_dict_pre_hook(_put_back_frozen)

    def get_output_dim(self) -> int:
        return self.transformer.config.hidden_size

    def merge_adapters(self) -> None:
        """Adds them into the frozen weights, which is faster. The model can then only predict."""
        for name, layer in list(self.transformer.named_modules()) if self._adapted else ():
            if layer in self._adapted:
                layer.merge()
                self.transformer.set_submodule(name, layer.base_layer)
        self._round_adapted()
        self._adapted = []

    def _round_adapted(self) -> None:
        """Autocast would round the frozen weights again at every step."""
        dtype = hub.choose_dtype(self._precision, self.transformer.device)
        if self._adapted and self._adapted[-1].base_layer.weight.dtype != dtype:
            for layer in self._adapted:
                layer.base_layer.to(dtype)

    def autocast(self) -> torch.autocast:
        return hub.autocast(self._precision, self.transformer.device)

    def forward(
        self,
        sentences: list[list[int]],
        added: list[torch.Tensor] | None = None,
        also_layer: int | None = None,
        read: list[slice] | None = None,
    ) -> tuple[list[torch.Tensor], list[torch.Tensor]]:
        """Encode piece ids, adding any (pieces, dim) `added` vectors to their embeddings.

        Returns two (pieces, dim) tensors a sentence: each piece's vector, and its sentence's.
        With `also_layer`, each is twice as wide, and ends with the vector at that layer.
        `read` saves time: only that slice of each sentence's own vectors is then right.
        """
        tokenizer = hub.load_tokenizer(self.model_name)

        def encode(spans: Spans) -> torch.Tensor:
            sequences = [sentences[row][span] for row, span in spans]
            inputs = pieces.encoder_inputs(sequences, tokenizer, self.transformer.device)
            if added is not None:
                extra = pad_sequence([added[row][span] for row, span in spans], batch_first=True)
                embedded = self.transformer.get_input_embeddings()(inputs.pop("input_ids"))
                inputs["inputs_embeds"] = embedded + torch.nn.functional.pad(extra, (0, 0, 1, 1))
            with self._only(read, spans, inputs["attention_mask"]):
                output = self.transformer(**inputs, output_hidden_states=also_layer is not None)
            if also_layer is None:
                return output.last_hidden_state.float()
            return torch.cat(
                [output.last_hidden_state, output.hidden_states[also_layer]], -1
            ).float()

        self._round_adapted()
        budget = _PIECES_PER_PASS if self.training else _PIECES_PER_PASS_IN_USE
        with self.autocast():
            device = self.transformer.device
            return pieces.encode_in_windows(sentences, encode, self.window, budget, device)

    def _only(
        self, read: list[slice] | None, spans: Spans, real: torch.Tensor
    ) -> AbstractContextManager[None]:
        if read is None:
            return nullcontext()
        # A window's first piece is the special one, which stands for the sentence.
        ends = [[read[row].start - span.start, read[row].stop - span.start] for row, span in spans]
        first, stop = real.new_tensor(ends).split(1, dim=1)
        places = torch.arange(real.size(1), device=real.device) - 1
        wanted = (places < 0) | ((first <= places) & (places < stop))
        return computing_only(self.transformer, real, wanted)


def _add_adapters(transformer: Any, rank: int) -> list[Any]:
    """Give every linear layer a LoRA adapter, and return those layers."""
    import peft  # It takes a second to import, and few configs need it.

    adapters = peft.LoraConfig(r=rank, lora_alpha=2 * rank, target_modules="all-linear")
    peft.inject_adapter_in_model(adapters, transformer)
    layers = [
        each for each in transformer.modules() if isinstance(each, peft.tuners.lora.LoraLayer)
    ]
    for layer in layers:
        layer.cast_input_dtype_enabled = False  # Autocast sees to that.
    return layers


def _leave_out_frozen(module: Any, state: dict[str, Any], prefix: str, *_: Any) -> None:
    for name in module._frozen:
        del state[prefix + name]


def _put_back_frozen(module: Any, state: dict[str, Any], prefix: str, *_: Any) -> None:
    for name in module._frozen:
        state.setdefault(prefix + name, module.get_parameter(name))
