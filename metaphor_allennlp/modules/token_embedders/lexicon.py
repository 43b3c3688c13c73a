"""Embeds each word by its numbers in a user's lexicon."""

import torch
from allennlp.modules import TokenEmbedder

from metaphor_allennlp.core.corpora.named import lexicon_path
from metaphor_allennlp.core.lexicons.user_lexicon import read_lexicon
from metaphor_allennlp.modules.token_embedders.word_table import WordTable


@TokenEmbedder.register("lexicon")
class LexiconEmbedder(TokenEmbedder):
    """Gives a word its standardised value in each of `columns`, and a 1 for being listed.

    Takes the `lemma_keys` indexer, so a word that is not listed gets its lemma's row, and failing
    that zeros. An empty cell gets its column's mean. The table is saved with the model.
    """

    def __init__(self, columns: list[str], pretrained_file: str | None = None) -> None:
        super().__init__()
        self._dim = len(columns) + 1
        if pretrained_file is None:  # AllenNLP removes this key when it loads an archive.
            self.table = WordTable([], torch.empty(0, len(columns)))
            return
        lexicon = read_lexicon(lexicon_path(pretrained_file), columns)
        values = torch.tensor(list(lexicon.values()), dtype=torch.float64)
        centred = values - values.nanmean(0)
        deviations = centred.square().nanmean(0).sqrt()
        self.table = WordTable(list(lexicon), (centred / deviations).nan_to_num(0).float())

    def get_output_dim(self) -> int:
        return self._dim

    def forward(
        self, lower: torch.Tensor, stripped: torch.Tensor, lemma: torch.Tensor
    ) -> torch.Tensor:
        """(batch, words) keys to (batch, words, columns + 1)."""
        values, is_listed = self.table(lower, stripped, lemma)
        return torch.cat([values, is_listed.unsqueeze(-1).float()], -1)
