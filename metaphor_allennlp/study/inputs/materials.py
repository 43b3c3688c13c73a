"""Everything from which a study is computed. Its folder keeps this, to compute it again."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple
from uuid import uuid4

from metaphor_allennlp.core.marks.document import MarkedDocument
from metaphor_allennlp.core.marks.table_making import gathered, parts_of, table_of
from metaphor_allennlp.core.marks.text_table import Kind, TextTable
from metaphor_allennlp.study.coding.codebook import Codebook
from metaphor_allennlp.study.labels import Label
from metaphor_allennlp.study.notices import Notices
from metaphor_allennlp.study.settings import Settings

_TOKENS_AT_ONCE = 100_000  # A document takes several times the memory of its rows in a table.


class Text(NamedTuple):
    """A marked text, which has that `number` in a `table`. `key` names its marks in the folder."""

    table: TextTable
    number: int
    key: str
    name: str
    metadata: Mapping[str, Any]
    group: str = ""

    @property
    def kind(self) -> Kind:
        return self.table.kinds[self.number]

    @property
    def size(self) -> int:
        """The number of its tokens."""
        return self.table.token_edges[self.number + 1] - self.table.token_edges[self.number]

    @property
    def document(self) -> MarkedDocument:
        return replace(self.table[self.number], name=self.name, metadata=self.metadata)


def texts_of(documents: Iterable[tuple[str, MarkedDocument]]) -> Iterator[Text]:
    """Put documents, each with its key, into tables as they come."""
    waiting: list[tuple[str, MarkedDocument]] = []
    size = 0
    for pair in documents:
        waiting.append(pair)
        if (size := size + len(pair[1].starts)) >= _TOKENS_AT_ONCE:
            yield from _in_a_table(waiting)
            waiting, size = [], 0
    yield from _in_a_table(waiting)


def _in_a_table(documents: list[tuple[str, MarkedDocument]]) -> Iterator[Text]:
    table = table_of([document for _, document in documents])
    return (
        Text(table, n, key, each.name, each.metadata) for n, (key, each) in enumerate(documents)
    )


def table_with(texts: Sequence[Text]) -> TextTable:
    table = gathered(parts_of((text.table, text.number) for text in texts))
    return replace(table, names=[t.name for t in texts], metadata=[t.metadata for t in texts])


def in_one_table(texts: Sequence[Text]) -> list[Text]:
    """Move texts into a table of their own, so that those from which they came can be freed."""
    table = table_with(texts)
    return [Text(table, number, *text[2:]) for number, text in enumerate(texts)]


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
