"""Each language's rules for tokenising, splitting sentences and lemmatising."""

from dataclasses import dataclass, replace
from functools import cache, cached_property, lru_cache

from metaphor_allennlp.core.errors import MetaphorError
from metaphor_allennlp.core.text.identifying import language_names
from metaphor_allennlp.core.text.lemmas import english_lemma
from metaphor_allennlp.core.text.word_rules import WordRules, rules_of

DEFAULT = "en"

_RIGHT_TO_LEFT = ("ar", "dv", "fa", "he", "ks", "ps", "sd", "ug", "ur", "yi")
_DICTIONARIES = {"bs": "hbs", "hr": "hbs", "sr": "hbs", "no": "nb"}  # Where simplemma's differs.


@dataclass(frozen=True)
class Language:
    """A language's word lists and dictionary. The lists are in lower case, but `always_capital`."""

    code: str
    abbreviations: frozenset[str] = frozenset()  # Their stop ends a sentence only before a capital.
    before_numbers: frozenset[str] = frozenset()  # Abbreviations only when a number follows.
    before_names: frozenset[str] = frozenset()  # Their full stop never ends a sentence.
    linking_words: frozenset[str] = frozenset()  # They end no heading, and are small in Title Case.
    always_capital: frozenset[str] = frozenset()
    auxiliaries: frozenset[str] = frozenset()  # In all their forms.
    particles: frozenset[str] = frozenset()  # And other function words that taggers call adverbs.
    pronouns: frozenset[str] = frozenset()  # Those that taggers call adjectives or nouns.
    rules: str | None = None  # The code of its tokenising rules, if they are not its own.

    @property
    def is_english(self) -> bool:
        return self.code == "en"

    @property
    def name(self) -> str:
        return language_names()[self.code]

    @cached_property
    def words(self) -> WordRules:
        return rules_of(self.rules or self.code)

    def with_any_rules(self) -> "Language":
        """This language, with the default tokenising rules if its own need a missing package."""
        try:
            self.words.split("")
        except MetaphorError:
            return replace(self, rules="xx")
        return self

    def __reduce__(self) -> tuple:
        return language_named, (self.code,)

    @cached_property
    def _dictionary(self) -> str | None:
        # Even the import takes a twentieth of a second, and plain text output needs none of it.
        from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

        code = _DICTIONARIES.get(self.code, self.code)
        return code if code in SUPPORTED_LANGUAGES else None

    @property
    def has_lemmas(self) -> bool:
        return self.is_english or self._dictionary is not None

    def lemma(self, form: str, pos: str | None = None) -> str:
        """The dictionary form, or `form` itself in a language that has no dictionary.

        `pos` is the word's Universal tag, if it is known. Only English makes use of it.
        """
        return _lemma(form, pos, self.code if self.is_english else self._dictionary)

    def knows(self, word: str) -> bool:
        """Whether the language's dictionary has the word, in any inflection."""
        import simplemma

        return self._dictionary is not None and simplemma.is_known(
            word, self._dictionary, low_memory=True
        )


@lru_cache(maxsize=1 << 16)
def _lemma(form: str, pos: str | None, dictionary: str | None) -> str:
    if not (form and dictionary):
        return form
    if dictionary == "en":
        return english_lemma(form, pos)
    import simplemma

    return simplemma.lemmatize(form, dictionary, low_memory=True)


def _listed(words: str) -> frozenset[str]:
    return frozenset(words.split())


_LANGUAGES = {
    "en": Language(
        "en",
        abbreviations=_listed(
            "al approx ca chap dept ed eds edn esp etc ff ibid incl op cit repr resp trans univ"
        ),
        before_numbers=_listed(
            "art ch col eq eqs ex fig figs fn no nos para pp pt ref refs sec sect tab vol vols"
        ),
        before_names=_listed("capt cf dr lt messrs mr mrs ms prof sgt viz vs"),
        linking_words=_listed(
            "a an and as at but by for from in into nor of on or than that the to with"
        ),
        always_capital=_listed("I"),
        auxiliaries=_listed(
            "'d 'll 'm 're 's 've am are be been being ca can could did do does doing done had "
            "has have having is may might must ought shall should was were will wo would"
        ),
        particles=_listed(
            "about above across after against along among apart around as aside at away back "
            "before behind below beneath beside between beyond by down for forth from here in "
            "inside into like n't near not of off on onto out outside over past round there "
            "through throughout to together toward towards under up upon where with "
            "within without"
        ),
        pronouns=_listed(
            "all anybody anyone anything both everybody everyone everything her his its my nobody "
            "none nothing our somebody someone something that their these this those thy what "
            "whatever which whichever who whoever whom whose your"
        ),
    ),
    "es": Language("es", before_names=_listed("ee")),
}


@cache
def language_named(code: str = DEFAULT) -> Language:
    if code not in language_names():
        named = (each for each, name in language_names().items() if name == str(code).title())
        hint = next(named, None) or "a two-letter code of ISO 639-1, such as es"
        raise MetaphorError(f"no rules for the language {code!r}; give {hint}")
    return _LANGUAGES.get(code) or Language(code)


def direction(code: str) -> str:
    """The language's writing direction, as a value for HTML's `dir`."""
    return "rtl" if code in _RIGHT_TO_LEFT else "ltr"
