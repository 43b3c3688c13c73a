"""Decides each document's language, and warns of one that the model does not know."""

import re
import warnings
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from functools import cache

from metaphor_allennlp.core.errors import MetaphorWarning
from metaphor_allennlp.core.safe_text import one_line
from metaphor_allennlp.core.text.documents import Document
from metaphor_allennlp.core.text.identifying import SAMPLE, identify
from metaphor_allennlp.core.text.languages import Language, language_named
from metaphor_allennlp.detection.engines import packed
from metaphor_allennlp.detection.engines.capabilities import Capabilities, capabilities_of
from metaphor_allennlp.detection.engines.model_files import MULTILINGUAL

_SHORT = 1000  # Characters. A longer text is judged by itself.


class UnknownLanguageWarning(MetaphorWarning):
    """A document is in a language that the model does not know."""


class LanguageChoice:
    """Decides each document's language.

    `code` overrules what is found. Text that is already split does not need `word_rules`.
    `expected` has, by name, the language of short documents that were judged with others.
    """

    def __init__(
        self, capabilities: Capabilities, code: str | None, word_rules: bool = True
    ) -> None:
        self._known, self._word_rules = capabilities.languages, word_rules
        self._warned: set[tuple[str, str]] = set()
        self.expected: Mapping[str, str] = {}
        self.given = None if code is None else self._usable(language_named(code.lower()))
        self.usual = self.given or language_named(capabilities.language)

    def judge_tables(self, documents: Iterable[Document]) -> None:
        """Judge the rows of each table together."""
        tables: dict[str, dict[str, str]] = defaultdict(dict)
        for document in () if self.given else documents:
            if isinstance(document.text, str) and (file := file_of(document.name)) != document.name:
                tables[file][document.name] = document.text
        self.expected = languages_of_short_texts(tables.values())

    def choose(self, text: str, name: str) -> Language:
        language = self.given or self._found(text, name)
        if language.code in self._known:
            return self._usable(language)
        if (file_of(name), language.code) not in self._warned:
            self._warned.add((file_of(name), language.code))
            message = (
                f"{name}: is in {language.name} ({language.code}), which this model does not know, "
                f"so its marks mean little; {advice_for(language)}"
            )
            warnings.warn(one_line(message), UnknownLanguageWarning, stacklevel=2)
        return language.with_any_rules()  # No package would make this model's marks worth having.

    def _found(self, text: str, name: str) -> Language:
        if name in self.expected:
            return language_named(self.expected[name])
        found = identify(text)
        if found and (found.is_sure or found.code in self._known):
            return language_named(found.code)
        return self.usual

    def _usable(self, language: Language) -> Language:
        if self._word_rules:
            language.words.split("")  # It raises if the rules need a package that is missing.
        return language


def file_of(name: str) -> str:
    """The file from which a document such as `posts.csv#12` came."""
    return re.sub(r"(\.\w+)#[^/\\]*$", r"\1", name)


def languages_of_short_texts(groups: Iterable[Mapping[str, str]]) -> dict[str, str]:
    """The language of each text that is too short to judge alone, where its group can tell.

    The short texts that seem to be in one language are judged together. If that does not confirm
    it, they take the language of the whole group, or else that of most of its longer texts.
    """
    languages: dict[str, str] = {}
    for texts in groups:
        by_guess: dict[str | None, list[str]] = defaultdict(list)
        sure: Counter[str] = Counter()
        for name, text in texts.items():
            if (found := identify(text[:_SHORT])) and found.is_sure:
                sure[found.code] += 1
            elif len(text) < _SHORT:
                by_guess[found.code if found else None].append(name)
        if not by_guess:
            continue
        of_group = _sure_language(texts.values()) or max(sure, key=sure.__getitem__, default=None)
        for guess, names in by_guess.items():
            is_confirmed = guess and _sure_language(map(texts.__getitem__, names)) == guess
            if code := guess if is_confirmed else of_group:
                languages |= dict.fromkeys(names, code)
    return languages


def _sure_language(texts: Iterable[str]) -> str | None:
    """Judge the openings of texts from all through the group, each distinct one once."""
    openings = list(dict.fromkeys(text[:_SHORT] for text in texts))
    step = sum(map(len, openings)) // SAMPLE + 1
    found = identify("\n".join(openings[::step]))
    return found.code if found and found.is_sure else None


@cache
def _multilingual_languages() -> list[str]:
    return capabilities_of(packed.load(MULTILINGUAL).config).languages


def advice_for(language: Language) -> str:
    """Which model to use for a language."""
    if language.is_english:
        return "use --model base"
    if language.code in _multilingual_languages():
        return f"use --model {MULTILINGUAL}"
    return "no shipped model does, so train one, as training_config/tagger_cometa.jsonnet shows"
