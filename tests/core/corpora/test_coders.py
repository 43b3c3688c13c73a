import pytest

from metaphor_allennlp import MetaphorError, MetaphorWarning
from metaphor_allennlp.core.corpora.formats import read_file


def labels(path, *answers):
    """Each answer is a word of the sentence, a coder and a label."""
    sentence = "Our hopes sank very fast."
    rows = [f"{each},{sentence},{sentence.index(each.split(',')[0])}" for each in answers]
    path.write_text("\n".join(["word,coder,label,sentence,word_start", *rows]))
    return [(s.words[t.index], t.label) for s in read_file(path) for t in s.targets]


def test_a_word_has_the_label_on_which_its_coders_agree(tmp_path):
    same = ["Our,a,0", "Our,b,no", "Our,c,unsure", "Our,agreed,withdrawn"]
    settled = ["sank,agreed,1", "sank,a,0"]
    unsettled = ["hopes,a,1", "hopes,b,0", "very,a,1", "very,agreed,?", "fast,a,unsure"]
    with pytest.warns(MetaphorWarning, match=r"left out 3 of its words.*line 8, 10, 12"):
        assert labels(tmp_path / "a.csv", *same, *settled, *unsettled) == [("Our", 0), ("sank", 1)]


def test_a_mistyped_label_is_still_an_error(tmp_path):
    with pytest.raises(MetaphorError, match="line 3: 'maybe' is not a label"):
        labels(tmp_path / "a.csv", "Our,a,0", "Our,b,maybe")
