"""Passes words to an embedder as they are spelt."""

from allennlp.data import Token, TokenIndexer, Vocabulary
from allennlp.data.token_indexers.token_indexer import IndexedTokenList

from metaphor_allennlp.data.token_indexers.vocabulary_free import VocabularyFreeIndexer


@TokenIndexer.register("word_text")
class WordTextIndexer(VocabularyFreeIndexer):
    """Indexes words as UTF-8: (batch, words) `byte_counts`, and (batch, bytes) `text_bytes`."""

    def tokens_to_indices(self, tokens: list[Token], vocabulary: Vocabulary) -> IndexedTokenList:
        words = [(token.text or " ").encode(errors="replace") for token in tokens]
        return {"byte_counts": list(map(len, words)), "text_bytes": list(b"".join(words))}
