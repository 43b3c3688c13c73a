"""Text in other languages than English."""

import runpy
import sys
from types import SimpleNamespace

import pytest
from tiny import FIXTURES

from metaphor_allennlp.core.text import word_rules
from metaphor_allennlp.core.text.languages import direction, language_named
from metaphor_allennlp.core.text.segmenting import split_text

# Each text, and the forms that a model reads, with a bar between sentences.
TEXTS = {
    "es": (
        "El Discurso Del Rey\n¿Se hunde EE. UU.? «¡Sí!», dijo el Sr. Gil. Lo hi-\nzo en 2020.",
        'El Discurso Del Rey | ¿ Se hunde EE . UU . ? | " ¡ Sí ! " , dijo el Sr. Gil . '
        "| Lo hizo en 2020 .",
    ),
    "de": (
        "Der Kampf\n\nAm 3. Mai kam z.B. die EU-Kommission. „Es brennt“, hieß es 2020. Aus.",
        'Der Kampf | Am 3. Mai kam z.B. die EU-Kommission . | " Es brennt " , hieß es 2020 . '
        "| Aus .",
    ),
    "ru": (
        "Цены взлетели, т. е. рубль рухнул. «Кто-то виноват», — сказал А. Б. Иванов.",
        'Цены взлетели , т . е . рубль рухнул . | " Кто-то виноват " , — сказал А. Б. Иванов .',
    ),
    "sl": ("Dr. Novak pride 3. maja. Cene letijo.", "Dr. Novak pride 3. maja . | Cene letijo ."),
    "fr": ("L’économie coule aujourd’hui, dit-il.", "L' économie coule aujourd'hui , dit -il ."),
    "ar": (
        "عنوان\nغرق الاقتصاد، وارتفعت الأسعار. هل ننجو؟ \u200fنعم.",
        "عنوان | غرق الاقتصاد ، وارتفعت الأسعار . | هل ننجو ؟ | نعم .",
    ),
    "fa": ("قیمت\u200cها پرید.", "قیمت\u200cها پرید ."),
    "ka": ("ფასები გაიზარდა. კარგი.", "ფასები გაიზარდა . | კარგი ."),
    "zh": ("GDP跌了。「飞涨」！" * 40, " | ".join(["GDP 跌 了 。 | 「 飞 涨 」 !"] * 40)),
}


@pytest.mark.parametrize("code", TEXTS)
def test_a_text_is_cut_by_the_rules_of_its_language(code):
    text, expected = TEXTS[code]
    segments = list(split_text([text], language_named(code)))
    assert " | ".join(" ".join(each.forms) for each in segments) == expected
    assert "".join(each.text for each in segments) == text
    sliced = "".join(text[start:end] for each in segments for start, end in each.offsets)
    assert "".join(sliced.split()) == "".join(text.replace("\u200f", "").split())


@pytest.mark.parametrize("code", ["es", "de"])
def test_the_saved_rules_cut_words_as_spacy_does(code):
    script = runpy.run_path(FIXTURES.parent / "scripts" / "export_word_rules.py")
    tokenizer, rules = script["spacy_tokenizer"](code), language_named(code).words
    for run in TEXTS[code][0].split():
        assert list(rules.split(run)) == [token.text for token in tokenizer(run)]


def test_a_language_with_no_spaces_is_cut_by_its_package(monkeypatch):
    package = SimpleNamespace(word_tokenize=lambda run: [run[:4], run[4:]])
    monkeypatch.setitem(sys.modules, "pythainlp.tokenize", package)
    assert word_rules.rules_of("th").split("ราคาพุ่ง!") == ("ราคา", "พุ่ง", "!")


def test_direction():
    assert list(map(direction, ("ar", "he", "fa", "es", "ja"))) == ["rtl"] * 3 + ["ltr"] * 2
