"""Indexes words as a pretrained encoder's word pieces."""

from collections.abc import Sequence
from functools import lru_cache

from allennlp.data import Token, TokenIndexer, Vocabulary
from allennlp.data.token_indexers.token_indexer import IndexedTokenList

from metaphor_allennlp.core.text.normalising import without_mojibake
from metaphor_allennlp.data import hub
from metaphor_allennlp.data.token_indexers.vocabulary_free import VocabularyFreeIndexer
from metaphor_allennlp.detection.engines.pieces import split_words


def word_pieces(model_name: str, words: Sequence[str]) -> list[list[int]]:
    """Split each word into its piece ids. The lists are shared, and must not be changed."""
    return [_pieces(model_name, word) for word in words]


@lru_cache(maxsize=1 << 18)
def _pieces(model_name: str, word: str) -> list[int]:
    tokenizer = hub.load_tokenizer(model_name)
    return split_words(tokenizer.backend_tokenizer, tokenizer.unk_token_id, [word])[0]


@TokenIndexer.register("word_pieces")
class WordPiecesIndexer(VocabularyFreeIndexer):
    """Indexes words as the word pieces of the encoder `model_name`, without special pieces.

    It gives (batch, pieces) `piece_ids`, and (batch, words) `piece_counts`. `mend` undoes double
    encoding, and gives quotes and ellipses the plain forms that `detect` does.
    """

    def __init__(self, model_name: str, mend: bool = False) -> None:
        super().__init__()
        self._model_name = model_name
        self._plain = without_mojibake if mend else str

    def tokens_to_indices(self, tokens: list[Token], vocabulary: Vocabulary) -> IndexedTokenList:
        words = [self._plain(token.text) for token in tokens]
        pieces = word_pieces(self._model_name, words) if words else []
        # AllenNLP takes the mask of words from the first tensor's zeros, so the counts go first.
        return {
            "piece_counts": [len(word) for word in pieces],
            "piece_ids": [piece for word in pieces for piece in word],
        }
