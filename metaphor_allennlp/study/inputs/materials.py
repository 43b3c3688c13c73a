"""Everything from which a study is computed. Its folder keeps this, to compute it again."""

from dataclasses import dataclass, field
from typing import Any
from uuid import uuid4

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
    """What the user gave a study, with the marks of its texts.

    `labels` have still to be added to the folder's log. `ungrouped` texts have no group under these
    settings, and are kept for others. `notices` arose while the inputs were read, and `files`
    describes those inputs. `changed_since_version_1` has the words that version 1 of this study
    marked differently. `id` keeps its page's labels apart from other studies' in a browser.
    `asked` has the labels of language models, in the order in which they were made.
    """

    settings: Settings
    texts: list[Text]
    reference: list[Text] = field(default_factory=list)
    codebook: Codebook = field(default_factory=Codebook)
    labels: list[Label] = field(default_factory=list)
    notices: Notices = field(default_factory=Notices)
    files: dict[str, Any] = field(default_factory=dict)
    changed_since_version_1: list[int] = field(default_factory=list)
    ungrouped: list[Text] = field(default_factory=list)
    id: str = field(default_factory=lambda: uuid4().hex)
    asked: list[Label] = field(default_factory=list)

    @property
    def named_codebook(self) -> Codebook:
        """The codebook, with the targets and sources of `--topic` and `--source`."""
        return self.codebook.with_names(self.settings.topics, self.settings.sources)
