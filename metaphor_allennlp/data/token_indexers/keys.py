"""Indexes words as hashes, so that a lexicon can look up a word that training never met."""

import hashlib
from functools import lru_cache

from allennlp.data import Token, TokenIndexer, Vocabulary
from allennlp.data.token_indexers.token_indexer import IndexedTokenList

from metaphor_allennlp.core.text.languages import DEFAULT, language_named
from metaphor_allennlp.core.text.normalising import lookup_key
from metaphor_allennlp.data.token_indexers.vocabulary_free import VocabularyFreeIndexer


@lru_cache(maxsize=1 << 17)  # Each fold of a cross-validation builds its tables of words again.
def word_key(word: str) -> int:
    """A positive 63-bit hash that stands for the word in tensors. Archives depend on its values."""
    digest = hashlib.blake2b(word.encode("utf-8", "surrogatepass"), digest_size=8).digest()
    return int.from_bytes(digest, "big") >> 1 or 1


@lru_cache(maxsize=1 << 16)
def _form_keys(word: str) -> tuple[int, int, int]:
    return word_key(word), word_key(word.lower()), word_key(lookup_key(word))


@lru_cache(maxsize=1 << 16)
def _lemma_key(word: str, language: str) -> int:
    return word_key(language_named(language).lemma(lookup_key(word) or word).lower())


@TokenIndexer.register("word_keys")
class WordKeysIndexer(VocabularyFreeIndexer):
    """Indexes each word by three hashes: as written, in lower case, and without punctuation.

    They are the (batch, words) tensors `exact`, `lower` and `stripped`.
    """

    def tokens_to_indices(self, tokens: list[Token], vocabulary: Vocabulary) -> IndexedTokenList:
        keys = [_form_keys(token.text) for token in tokens]
        return {
            name: [key[i] for key in keys] for i, name in enumerate(("exact", "lower", "stripped"))
        }


@TokenIndexer.register("lemma_keys")
class LemmaKeysIndexer(VocabularyFreeIndexer):
    """Indexes each word by three hashes: in lower case, without punctuation, and as its lemma.

    They are the (batch, words) tensors `lower`, `stripped` and `lemma`. Lemmas are those of
    `language`.
    """

    def __init__(self, language: str = DEFAULT) -> None:
        super().__init__()
        self._language = language_named(language).code

    def tokens_to_indices(self, tokens: list[Token], vocabulary: Vocabulary) -> IndexedTokenList:
        return {
            "lower": [_form_keys(token.text)[1] for token in tokens],
            "stripped": [_form_keys(token.text)[2] for token in tokens],
            "lemma": [_lemma_key(token.text, self._language) for token in tokens],
        }
