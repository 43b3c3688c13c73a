"""TokenIndexers that need no vocabulary, so they treat seen and unseen words alike."""

import hashlib
from collections.abc import Sequence
from functools import lru_cache

from allennlp.data import Token, TokenIndexer, Vocabulary
from allennlp.data.token_indexers.token_indexer import IndexedTokenList

from metaphor_allennlp import hub
from metaphor_allennlp.engines.pieces import split_words
from metaphor_allennlp.text.languages import DEFAULT, language_named
from metaphor_allennlp.text.normalising import lookup_key, without_mojibake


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


def word_pieces(model_name: str, words: Sequence[str]) -> list[list[int]]:
    """The lists are shared, and must not be changed."""
    return [_pieces(model_name, word) for word in words]


@lru_cache(maxsize=1 << 18)
def _pieces(model_name: str, word: str) -> list[int]:
    tokenizer = hub.load_tokenizer(model_name)
    return split_words(tokenizer.backend_tokenizer, tokenizer.unk_token_id, [word])[0]


class _VocabularyFreeIndexer(TokenIndexer):
    def count_vocab_items(self, token: Token, counter: dict[str, dict[str, int]]) -> None:
        """There is no vocabulary to count into."""

    def get_empty_token_list(self) -> IndexedTokenList:
        return self.tokens_to_indices([], Vocabulary.empty())


@TokenIndexer.register("word_keys")
class WordKeysIndexer(_VocabularyFreeIndexer):
    """Keys of each word as written, in lower case, and without its punctuation, for look-ups."""

    def tokens_to_indices(self, tokens: list[Token], vocabulary: Vocabulary) -> IndexedTokenList:
        keys = [_form_keys(token.text) for token in tokens]
        return {
            name: [key[i] for key in keys] for i, name in enumerate(("exact", "lower", "stripped"))
        }


@TokenIndexer.register("lemma_keys")
class LemmaKeysIndexer(_VocabularyFreeIndexer):
    """Keys of each word in lower case, without its punctuation, and as its lemma in `language`."""

    def __init__(self, language: str = DEFAULT) -> None:
        super().__init__()
        self._language = language_named(language).code

    def tokens_to_indices(self, tokens: list[Token], vocabulary: Vocabulary) -> IndexedTokenList:
        return {
            "lower": [_form_keys(token.text)[1] for token in tokens],
            "stripped": [_form_keys(token.text)[2] for token in tokens],
            "lemma": [_lemma_key(token.text, self._language) for token in tokens],
        }


@TokenIndexer.register("word_pieces")
class WordPiecesIndexer(_VocabularyFreeIndexer):
    """An encoder's piece ids, without special pieces, and how many of them each word has.

    `mend` undoes double encoding, and gives quotes and ellipses the plain forms that `detect` does.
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
