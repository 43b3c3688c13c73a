import json
import sys
from pathlib import Path

import fake_engine
import pytest
from fake_engine import SPANISH, TEXT

from metaphor_allennlp.core.text.languages import Language

ENGLISH = (
    "The economy is sinking, and prices have gone through the roof. The government does not know "
    "how to break the fall, and people can no longer bear the weight of their taxes."
)
RUSSIAN = (
    "Экономика тонет, а цены взлетели до небес. Правительство не знает, как остановить падение, "
    "и люди больше не могут нести бремя налогов."
)
JAPANESE = (
    "経済が沈んでいる。物価は空に舞い上がった。"
    "政府は嵐の中で舵を取っているが、人々は税の重荷に耐えられない。"
)


@pytest.fixture
def detect(allennlp, monkeypatch):
    """Gives the exit status, the language of each file, and the lines of standard error."""
    monkeypatch.setitem(sys.modules, "sudachipy", None)
    monkeypatch.setattr(Language, "has_lemmas", False)  # The dictionaries take seconds to load.

    def run(capabilities, texts, *options):
        fake_engine.install(monkeypatch, capabilities)
        for name, text in texts.items():
            Path(name).write_text(text, encoding="utf-8")
        status, output, errors = allennlp("detect", *texts, "--format", "jsonl", *options)
        found = {line["file"]: line["language"] for line in map(json.loads, output.splitlines())}
        return status, list(found.values()), errors.splitlines()

    return run


def test_each_file_in_another_language_gets_one_line(detect):
    texts = {"es": SPANISH * 30, "en": ENGLISH, "ru": RUSSIAN, "ja": JAPANESE}
    status, found, (spanish, russian, japanese) = detect(fake_engine.ENGLISH, texts)
    assert (status, found) == (0, list(texts))
    assert spanish.startswith("warning: es: is in Spanish (es)")
    assert spanish.endswith("use --model multilingual")
    assert "ru: is in Russian" in russian and "ja: is in Japanese" in japanese


def test_a_language_that_no_model_knows_is_told_how_to_get_one(detect):
    (line,) = detect(fake_engine.ENGLISH, {"a": "Il-baħar."}, "--language", "mt")[2]
    assert line.endswith("training_config/tagger_cometa.jsonnet shows")


@pytest.mark.parametrize(
    "text",
    [
        SPANISH[:57],
        RUSSIAN[:80],
        f"She said “{SPANISH[:56]}” and left.",
        f"{ENGLISH} “{SPANISH}” {ENGLISH}",
        f"{ENGLISH} “{RUSSIAN}”",
        "\x07\ufffe\U0010ffff 12",
    ],
)
def test_short_texts_and_quotations_raise_no_alarm(detect, text):
    assert detect(fake_engine.ENGLISH, {"a": text}) == (0, ["en"], [])


def test_a_table_gets_one_line_and_its_short_rows_follow_the_others(detect):
    table = {"a.tsv": f"text\n{SPANISH}\n¡Ay!\n{SPANISH}\n{ENGLISH}\n"}
    assert len(detect(fake_engine.ENGLISH, table, "--text-column", "text")[2]) == 1
    assert detect(fake_engine.MANY, table, "--text-column", "text") == (
        0,
        ["es", "es", "es", "en"],
        [],
    )


def test_the_option_overrules_what_is_found(detect):
    assert detect(fake_engine.ENGLISH, {"a": SPANISH}, "--language", "EN") == (0, ["en"], [])
    status, found, (warning,) = detect(fake_engine.ENGLISH, {"a": TEXT}, "--language", "de")
    assert (status, found) == (0, ["de"]) and "a: is in German" in warning
    status, _, (error,) = detect(fake_engine.MANY, {"a": TEXT}, "--language", "spanish")
    assert status == 1 and error.endswith("give es")


def test_a_missing_package_is_named_and_the_other_files_are_done(detect):
    status, found, (error, _) = detect(fake_engine.MANY, {"ja": JAPANESE, "es": SPANISH[:57]})
    assert (status, found) == (1, ["es"])
    assert error.startswith("error: ja: ") and "pip install sudachipy sudachidict_core" in error
    assert "sudachipy" in detect(fake_engine.MANY, {"a": TEXT}, "--language", "ja")[2][0]
    assert (
        detect(fake_engine.MANY, {"a": "経済 が 沈む"}, "--language", "ja", "--pretokenized")[0]
        == 0
    )


def test_with_no_network_the_message_names_the_model_that_needs_none(allennlp, monkeypatch):
    def unreachable(*_, **__):
        raise OSError

    for name in ("snapshot_download", "get_hf_file_metadata"):
        monkeypatch.setattr(f"huggingface_hub.{name}", unreachable)
    Path("a").write_text(TEXT)
    status, _, errors = allennlp("detect", "a", "--encoder", "absent")
    assert status == 1 and errors.count("\n") == 1 and "--model mini" in errors
