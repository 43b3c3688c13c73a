"""A lexicon of one's own, in one line of config."""

import json
from pathlib import Path

import pytest
import tiny
import torch
from allennlp.data import Token, Vocabulary

from metaphor_allennlp import MetaphorError, MetaphorWarning
from metaphor_allennlp.core.lexicons.user_lexicon import read_lexicon
from metaphor_allennlp.data.token_indexers.keys import LemmaKeysIndexer
from metaphor_allennlp.experiments import runs
from metaphor_allennlp.modules.token_embedders.lexicon import LexiconEmbedder

CONFIG = """local input = import 'training_config/lib/inputs.libsonnet';
(import 'training_config/%s.jsonnet') { inputs+:: { mine: input.lexicon('mine.csv', 'Conc.M') } }"""


def test_words_get_standardised_values_by_form_or_lemma(tmp_path):
    path = tmp_path / "mine.csv"
    path.write_text("My ratings\n\nNo;Word;Conc.M;Age\n1;KETTLE;4,5;3\n2;null;0,5;NA\n")
    words = ["Kettle,", "kettles", "null", "idea"]
    keys = LemmaKeysIndexer().tokens_to_indices(list(map(Token, words)), Vocabulary())
    found = LexiconEmbedder(["conc.m", "Age"], str(path))(
        **{name: torch.tensor([each]) for name, each in keys.items()}
    )
    assert found[0].tolist() == [[1, 0, 1], [1, 0, 1], [-1, 0, 1], [0, 0, 0]]


def test_faults_and_repeats_are_named(tmp_path):
    path = tmp_path / "mine.tsv"
    for body, cause in (
        ("word\tx\na\thigh", "line 2: x is 'high'"),
        ("word\tx\na\t1,234", "thousands or decimals"),
        ("word\tx\n\t1", "line 2: no word"),
        ("word\ty\na\t1", "a column of words and x"),
    ):
        path.write_text(body)
        with pytest.raises(MetaphorError, match=cause):
            read_lexicon(path, ["x"])
    path.write_text("entry\tx\nBank\t1\nbank\t2")
    with pytest.warns(MetaphorWarning, match="get their mean"):
        assert read_lexicon(path, ["x"]) == {"bank": [1.5]}


@pytest.mark.parametrize("name", ["bilstm_ve", "embodiedbert", "embodiedbert_tagger"])
def test_the_table_is_used_and_travels_in_the_archive(allennlp, bert, tmp_path, name):
    Path("mine.jsonnet").write_text(CONFIG % name)
    losses = []
    for high, low in (("boil", "the"), ("the", "boil")):
        Path("mine.csv").write_text(f"word,Conc.M\n{high},5\n{low},1\n")
        losses.append(runs.train(tiny.config(tmp_path / "mine", bert), Path(high))["test_loss"])
    Path("mine.csv").unlink()
    evaluated = json.loads(allennlp("evaluate", "boil/model.tar.gz", tiny.VERBS)[1])
    assert evaluated["loss"] == losses[0] != losses[1]
