"""What the indexers share."""

from allennlp.data import Token, TokenIndexer, Vocabulary
from allennlp.data.token_indexers.token_indexer import IndexedTokenList


class VocabularyFreeIndexer(TokenIndexer):
    """An indexer whose numbers follow from the word alone, and not from a vocabulary."""

    def count_vocab_items(self, token: Token, counter: dict[str, dict[str, int]]) -> None:
        """There is no vocabulary to count into."""

    def get_empty_token_list(self) -> IndexedTokenList:
        return self.tokens_to_indices([], Vocabulary.empty())
