"""Saves spaCy's rules for words as data, for `metaphor_allennlp/text/words.py`.

Usage: python scripts/export_word_rules.py en|others
"""

import json
import pkgutil
import sys
from importlib import metadata

import spacy
import spacy.lang
from spacy.lang.char_classes import HYPHENS
from spacy.symbols import ORTH

from metaphor_allennlp.core.storage import RESOURCES
from metaphor_allennlp.core.text.unspaced import CUTTERS

# Korean and Vietnamese have spaces, so the common rules serve them with no further package.
NO_RULES = {"ko", "vi", *CUTTERS}
# French lists its compounds in a pattern that takes seconds to compile. Hyphens are kept anyway.
LONGEST_PATTERN = 100_000
FRENCH = ("aujourd'hui", "quelqu'un", "quelqu'une", "presqu'île", "rendez-vous")
# spaCy leaves a full stop on the words of scripts that it does not list, such as Georgian.
OTHER_STOPS = r"(?<=[\u0530-\u1dff])\.|[\u0589\u06d4\u1362]"


def spacy_tokenizer(code):
    language = spacy.blank(code)
    tokenizer = language.tokenizer
    # The corpora keep "laid-back" as one word, and spaCy's rule for hyphens would split it.
    infixes = [rule.replace(HYPHENS, "\u2013|\u2014|--+") for rule in language.Defaults.infixes]
    tokenizer.infix_finditer = spacy.util.compile_infix_regex(infixes).finditer
    if code != "en":
        suffixes = [*language.Defaults.suffixes, *OTHER_STOPS.split("|")]
        tokenizer.suffix_search = spacy.util.compile_suffix_regex(suffixes).search
    if tokenizer.token_match and len(tokenizer.token_match.__self__.pattern) > LONGEST_PATTERN:
        tokenizer.token_match = None
    for word in FRENCH if code == "fr" else ():
        for form in (word, word.capitalize()):
            tokenizer.add_special_case(form, [{ORTH: form}])
    return tokenizer


def rules_of(code):
    tokenizer = spacy_tokenizer(code)
    patterns = {
        "prefix": tokenizer.prefix_search,
        "suffix": tokenizer.suffix_search,
        "infix": tokenizer.infix_finditer,
        "url": tokenizer.url_match,
        "token": tokenizer.token_match,
    }
    exceptions = sorted(
        " ".join(token[ORTH] for token in tokens)
        for text, tokens in tokenizer.rules.items()
        if text.split() == [text]
    )
    found = {name: method.__self__.pattern for name, method in patterns.items() if method}
    return found | {"exceptions": exceptions}


def other_languages():
    """The common rules are those of `xx`, and each language has only those in which it differs."""
    common = rules_of("xx")
    codes = {each.name for each in pkgutil.iter_modules(spacy.lang.__path__) if len(each.name) == 2}
    languages = {
        code: {name: rule for name, rule in rules_of(code).items() if rule != common.get(name)}
        for code in sorted(codes - NO_RULES - {"en"})
    }
    return {"common": common, "languages": {code: own for code, own in languages.items() if own}}


def main():
    part = sys.argv[1]
    about = {
        "source": f"spaCy {spacy.__version__}",
        "licence": next(f for f in metadata.files("spacy") if f.name == "LICENSE").read_text(),
    }
    rules = {"en": lambda: rules_of("en"), "others": other_languages}[part]()
    text = json.dumps(about | rules, ensure_ascii=part == "en")
    (RESOURCES / f"words-{part}.json").write_text(text + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
