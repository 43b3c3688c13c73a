import pytest

from metaphor_allennlp.core.text.languages import language_named

# Each is a form and its lemma.
LEMMAS = {
    "VERB": "growing grow, gone go, fixed fix, playing play, rose rise, left leave, Sank sink, "
    "hoped hope, hopped hop, singing sing, seed seed, denies deny, 's be, wo will, "
    "re-emerged re-emerge, blogged blog, weaponising weaponise, unbowed unbowed",
    "NOUN": "rose rose, leaves leaf, building building, terms term, news news, crises crisis, "
    "spin-offs spin-off, podcasts podcast, US us, 1990s 1990s",
    "ADJ": "left left, deeper deep, happiest happy, bitter bitter, his his, self-made self-made",
    "PROPN": "Banks Banks",
    "PRON": "them they, I I",
    None: "growing grow, went go, storms storm, n't not, Zuckerberg Zuckerberg",
}


@pytest.mark.parametrize("pos", LEMMAS)
def test_an_english_lemma_follows_the_part_of_speech(pos):
    expected = dict(pair.split() for pair in LEMMAS[pos].split(", "))
    assert {form: language_named("en").lemma(form, pos) for form in expected} == expected


def test_other_languages_have_their_own_dictionary_or_none():
    assert language_named("es").lemma("hundieron", "VERB") == "hundir"
    assert language_named("zh").lemma("跌了", "VERB") == "跌了"
