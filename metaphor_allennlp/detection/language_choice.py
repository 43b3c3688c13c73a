"""Decides each document's language, and warns of one that the model does not know."""

import re
from functools import cache

from metaphor_allennlp.common.errors import warn
from metaphor_allennlp.engines import packed
from metaphor_allennlp.engines.capabilities import Capabilities, capabilities_of
from metaphor_allennlp.engines.model_files import MULTILINGUAL
from metaphor_allennlp.text.identifying import identify
from metaphor_allennlp.text.languages import Language, language_named


class LanguageChoice:
    """`code` overrules what is found. Text that is already split does not need `word_rules`."""

    def __init__(
        self, capabilities: Capabilities, code: str | None, word_rules: bool = True
    ) -> None:
        self._known, self._word_rules = capabilities.languages, word_rules
        self._warned: set[tuple[str, str]] = set()
        self._by_table: dict[str, Language] = {}
        self.given = None if code is None else self._usable(language_named(code.lower()))
        self.usual = self.given or language_named(capabilities.language)

    def choose(self, text: str, name: str) -> Language:
        """A row whose language cannot be told has that of the rows above it."""
        file = re.sub(r"#\d+$", "", name)
        if self.given:
            language = self.given
        elif (found := identify(text)) and (found.is_sure or found.code in self._known):
            language = language_named(found.code)
        else:
            return self._by_table.get(file, self.usual)
        if language.code in self._known:
            self._usable(language)
            if file != name:
                self._by_table[file] = language
            return language
        if (file, language.code) not in self._warned:
            self._warned.add((file, language.code))
            self._warn(language, name)
        return language.with_any_rules()  # No package would make this model's marks worth having.

    def _usable(self, language: Language) -> Language:
        if self._word_rules:
            language.words.split("")  # It raises if the rules need a package that is missing.
        return language

    def _warn(self, language: Language, name: str) -> None:
        warn(
            f"{name}: is in {language.name} ({language.code}), which this model does not know, so "
            f"its marks mean little; {_advice(language)}"
        )


@cache
def _multilingual_languages() -> list[str]:
    return capabilities_of(packed.load(MULTILINGUAL).config).languages


def _advice(language: Language) -> str:
    if language.is_english:
        return "use --model base"
    if language.code in _multilingual_languages():
        return f"use --model {MULTILINGUAL}"
    return "no shipped model does, so train one, as training_config/tagger_cometa.jsonnet shows"
