"""Each further head alone: its loss, its fit and its decoding."""

import numpy
import pytest
import torch
from allennlp.common.checks import ConfigurationError

from metaphor_allennlp import MetaphorError
from metaphor_allennlp.core.corpora.named import read_sentences
from metaphor_allennlp.core.labels import domains
from metaphor_allennlp.core.labels.sentence import Sentence, Target
from metaphor_allennlp.detection.engines import head_decoding
from metaphor_allennlp.detection.engines.pieces import stretches
from metaphor_allennlp.shipping.heads import losses
from metaphor_allennlp.shipping.heads.fitting import lexicon_uses, regression, with_words_inferred
from metaphor_allennlp.shipping.heads.word_values import Classes, Domain, Pointer, Rating, Span
from metaphor_allennlp.shipping.mixture import HeadRows


def test_a_pointer_decodes_what_its_loss_rewards_within_each_sentence():
    torch.manual_seed(0)
    head, sentences = Pointer(1, size=4), [list("abc"), list("d"), list("efghijklmnopqrstuvwxyz")]
    outputs, rows = torch.randn(26, head.linear.out_features) * 9, list(stretches(sentences))
    found = head.columns("topic", outputs.numpy(), sentences)["topic"]
    assert found[3] is None and len(set(found)) > 5
    for sentence, row in zip(sentences, rows, strict=True):
        for own, place in enumerate(range(row.start, row.stop)):
            choices = [range(0) if n == own else range(n, n + 1) for n in range(len(sentence))]
            best = min(choices, key=lambda each: head.loss_of([place], [each], rows)(outputs))
            assert found[place] == (best[0] if best else None)


def test_a_domain_head_learns_only_the_lexicons_words_that_have_one_sense():
    words = ("growth", "wins", "xyzzy", "growth", "growth")
    targets = tuple(Target(n, int(n == 4), pos="VERB" if n == 1 else "NOUN") for n in range(5))
    uses = [row.targets[0] for row in lexicon_uses([Sentence(words, targets)])]
    assert [(use.index, use.value("domain")) for use in uses] == [(4, "PLANT"), (0, "PLANT")]


def test_a_regression_takes_inputs_on_any_scale():
    torch.manual_seed(0)
    x = torch.randn(200, 2) * torch.tensor([50, 0.1]) + 7
    y = x @ torch.tensor([[0.02], [-10.0]]) + 3
    layer = regression(x, y, torch.nn.functional.mse_loss, 1e-6)
    assert layer.weight[0].tolist() == pytest.approx([0.02, -10], rel=0.01)
    assert layer(x) == pytest.approx(y, abs=0.02)


def test_a_domain_with_no_word_is_fitted_to_the_word_most_like_its_targets():
    vectors = {"the": [0, 0], "tax": [-1, -1], "war": [3, 0], "siege": [2.5, 0.2]}
    vectors |= {"flu": [0, 3], "plague": [0.2, 2.5]}

    def alone(sentences):
        return torch.tensor([vectors[word] for each in sentences for word in each]).float()

    named = [
        Sentence(("the", "tax", word), (Target(2, 1, values={"domain": domain}),), domain=domain)
        for word, domain in (("war", "WAR"), ("flu", "DISEASE"))
    ]
    unnamed = [Sentence(("tax", "siege", "plague"), (), domain=d) for d in ("WAR", "DISEASE")]
    found = with_words_inferred(named + unnamed, Domain(2), alone)
    assert [row.targets[0].index for row in found] == [2, 2, 1, 2]
    with pytest.raises(ConfigurationError, match="some rows must name their word"):
        with_words_inferred(unnamed, Domain(2), alone)


def test_a_domain_with_no_word_goes_to_the_metaphor_that_fits_it():
    heads, number = {"domain": Domain(4)}, list(domains.families()).index("WAR")
    outputs = torch.zeros(4, domains.LCC_COUNT)
    outputs[[1, 2], number] = 3.0
    outputs.requires_grad_()
    found = {"logits": torch.tensor([[9.0], [-9.0], [9.0], [9.0]]), "domain": outputs}
    given = HeadRows({"domain": ("data", Sentence(("b", "c", "d"), (), domain="WAR"))})
    metadata = [{"words": ["a"]}, {"words": ["b", "c", "d"], "given": given}]
    sum(losses.from_data(heads, found, metadata)).backward()
    assert outputs.grad.any(1).tolist() == [False, False, True, False]
    with pytest.raises(ConfigurationError, match="for domain, which is not in word_values"):
        losses.check_data({}, metadata)


def test_a_domain_is_given_only_when_it_is_sure_and_named():
    names = list(domains.families())
    outputs = numpy.zeros((3, len(names)))
    outputs[[0, 1, 2], [names.index("BATTLE"), names.index("BATTLE"), names.index("OTHER")]] = (
        9,
        4,
        9,
    )
    assert head_decoding.domain("domain", outputs, sure=0.7) == {
        "domain": ["BATTLE", None, None],
        "domain_family": ["war", None, None],
        "domain.chance": pytest.approx([0.986, 0.32, 0.986], abs=0.001),
    }


def test_the_lexicon_is_evidence_that_a_surer_head_overrules():
    names = list(domains.families())
    outputs = numpy.zeros((3, len(names)))
    outputs[:, names.index("BATTLE")] = 5, 9, 5
    outputs[:, names.index("PLANT")] = 4
    found = head_decoding.domain("domain", outputs, [["grew", "grew", "xyzzy"]], lexicon_weight=2)
    assert found["domain"] == ["PLANT", "BATTLE", "BATTLE"]


def test_a_head_of_any_name_learns_the_column_of_that_name(tmp_path):
    (path := tmp_path / "a.csv").write_text("sentence,target,label,charm\nIt sank,sank,1,0.25")
    (row,), head = read_sentences(path), Rating(1, 0, 1)
    assert head.targets(list(head.values_in("charm", row).values())).tolist() == [[0.25]]
    metadata = [{"given": HeadRows({"wit": ("a.csv", row)})}]
    with pytest.raises(MetaphorError, match="a.csv: has no values for the head wit"):
        losses.check_data({"wit": head}, metadata)


def test_a_second_label_counts_half_and_an_unsure_head_gives_none():
    head = Classes(1, ["a", "b", "c"], sure=0.6)
    assert (3 * head.targets([("c", "a"), "b"])).tolist() == [[1, 0, 2], [0, 3, 0]]
    assert head.columns("x", numpy.array([[0, 3, 0], [1, 1, 0]])) == {
        "x": ["b", None],
        "x.chance": pytest.approx([0.909, 0.422], abs=0.001),
    }


def test_a_span_head_learns_which_words_go_with_the_one_before():
    row = Sentence(tuple("abcde"), (Target(3, 1, values={"expression": range(1, 4)}),))
    assert list(Span(1).values_in("expression", row).values()) == [0, 0, 1, 1, 0]
    assert Span(1).values_in("other", row) == {}
