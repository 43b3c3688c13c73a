"""Everything from which a study is computed. Its folder keeps this, to compute it again."""

from dataclasses import dataclass, field
from typing import Any

from metaphor_allennlp.core.marks.document import MarkedDocument
from metaphor_allennlp.study.coding.codebook import Codebook
from metaphor_allennlp.study.labels import Label
from metaphor_allennlp.study.notices import Notices
from metaphor_allennlp.study.settings import Settings


@dataclass(frozen=True)
class Text:
    """A marked text, with its `group`. `key` names its marks in the study's folder."""

    document: MarkedDocument
    key: str
    group: str = ""


@dataclass(frozen=True)
class Materials:
    """`labels` are those from checked files and earlier studies, and not the folder's own.

    `notices` arose while the inputs were read, and `files` describes those inputs for study.json.
    `changed_since_version_1` has the words that version 1 of this study marked differently.
    """

    settings: Settings
    texts: list[Text]
    reference: list[Text] = field(default_factory=list)
    codebook: Codebook = field(default_factory=Codebook)
    labels: list[Label] = field(default_factory=list)
    notices: Notices = field(default_factory=Notices)
    files: dict[str, Any] = field(default_factory=dict)
    changed_since_version_1: list[int] = field(default_factory=list)
