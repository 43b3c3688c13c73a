"""What a model's config says of its use: its languages, its schemes and its values for a word."""

from dataclasses import dataclass
from typing import Any

_LANGUAGE = "en"
_SCHEME = "default"


@dataclass(frozen=True)
class Capabilities:
    """What a model can do.

    `language` names the rules for a text whose own language is not known.

    `schemes` has the threshold of each annotation scheme. The first is the default, and its column
    is `scores`; another's is `NAME_scores`. `values` has each further column, with the languages in
    which it was measured. With `weighs_lexicon`, the head for sources has already taken the source
    lexicon into account.
    """

    language: str
    languages: list[str]
    schemes: dict[str, float]
    values: dict[str, list[str]]
    weighs_lexicon: bool = False


def capabilities_of(config: dict[str, Any]) -> Capabilities:
    model = config["model"]
    reader = config.get("validation_dataset_reader") or config["dataset_reader"]
    language = (reader.get("language") if isinstance(reader, dict) else None) or _LANGUAGE
    languages = model.get("languages") or [language]
    schemes = {model.get("scheme") or _SCHEME: model.get("threshold") or 0.5}
    values: dict[str, list[str]] = {}
    heads = model.get("word_values") or {}
    for name, head in heads.items():
        if head.get("training_only"):
            continue
        if head["type"] == "scheme":
            schemes[name] = head.get("threshold") or 0.5
        else:
            names = [name, f"{name}_family"] if head["type"] == "domain" else [name]
            values |= dict.fromkeys(names, head.get("languages") or languages)
    weighs_lexicon = heads.get("domain", {}).get("lexicon_weight") is not None
    return Capabilities(language, languages, schemes, values, weighs_lexicon)
