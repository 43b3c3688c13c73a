"""Finds the user's documents, and streams their text."""

import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import nullcontext
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from metaphor_allennlp.common.errors import MetaphorError

STANDARD_INPUT = "-"


@dataclass(frozen=True)
class Document:
    """A text to be marked. A long one may be given as its chunks, in order."""

    text: str | Iterable[str]
    name: str = ""
    metadata: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class _FileText:
    """Reads the file each time that it is iterated over: in chunks, if it is plain text."""

    name: str
    encoding: str | None

    def __iter__(self) -> Iterator[str]:
        from metaphor_allennlp.text.decoding import open_bytes
        from metaphor_allennlp.text.readers.choice import chunks_of

        piped, path = self.name == STANDARD_INPUT, Path(self.name).expanduser()
        if not piped and path.is_dir():
            raise MetaphorError(f"{self.name}: this folder holds no files")
        opened: Any = nullcontext(sys.stdin.buffer) if piped else open_bytes(path)
        with opened as stream:
            yield from chunks_of(stream, path, _shown(self.name), self.encoding)


def read_documents(
    *paths: str | Path, encoding: str | None = None, text_column: str | None = None
) -> list[Document]:
    """A document for each file, read when it is marked. A folder stands for the files below it.

    With `text_column`, a table is read at once, and gives a document for each row.
    """
    from metaphor_allennlp.text.decoding import check_encoding, ending_of
    from metaphor_allennlp.text.readers import rows

    encoding = encoding and check_encoding(encoding)
    names = list(files_among(map(str, paths)))
    tables = {name for name in names if text_column and ending_of(Path(name)) in rows.ENDINGS}
    if text_column and not tables:
        raise MetaphorError(f"--text-column needs a file that ends in {', '.join(rows.ENDINGS)}")
    documents = []
    for name in names:
        if text_column and name in tables:
            found = rows.texts_in(Path(name).expanduser(), text_column, encoding)
            documents += [Document(text, f"{name}#{line}", cells) for line, text, cells in found]
        else:
            documents.append(Document(_FileText(name, encoding), _shown(name)))
    return documents


def _shown(name: str) -> str:
    return "standard input" if name == STANDARD_INPUT else name


def files_among(names: Iterable[str]) -> Iterator[str]:
    """A folder's files come in order of name, without the hidden ones or Office's lock files."""
    for name in names:
        folder = Path(name).expanduser()
        if name == STANDARD_INPUT or not folder.is_dir():
            yield name
            continue
        inside = [
            str(path)
            for path in sorted(folder.rglob("*"))
            if path.is_file()
            and not any(part.startswith((".", "~$")) for part in path.relative_to(folder).parts)
        ]
        yield from inside or [name]  # Reading an empty folder gives the error.
