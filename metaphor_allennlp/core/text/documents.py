"""Turns the user's files into documents."""

import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import nullcontext
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from metaphor_allennlp.core.errors import MetaphorError
from metaphor_allennlp.core.text.folders import STANDARD_INPUT, files_among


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
        from metaphor_allennlp.core.text.decoding import open_bytes
        from metaphor_allennlp.core.text.readers.contents import chunks_of

        piped, path = self.name == STANDARD_INPUT, Path(self.name).expanduser()
        if not piped and path.is_dir():
            raise MetaphorError(f"{self.name}: this folder holds no files that can be read")
        opened: Any = nullcontext(sys.stdin.buffer) if piped else open_bytes(path)
        with opened as stream:
            yield from chunks_of(stream, path, _shown(self.name), self.encoding)


@dataclass(frozen=True)
class _Unreadable:
    """Raises a file's error when its text is asked for, so that other files are still marked."""

    error: Exception

    def __iter__(self) -> Iterator[str]:
        raise self.error


def read_documents(
    *paths: str | Path,
    encoding: str | None = None,
    text_column: str | None = None,
    by_turn: bool = False,
) -> list[Document]:
    """The documents in some files. A folder or a zip stands for the files in it.

    Most files are one document. A news export has one for each article, and a transcript one for
    each speaker, or with `by_turn` for each turn. With `text_column`, a table has one for each row.
    """
    from metaphor_allennlp.core.text.decoding import check_encoding, ending_of
    from metaphor_allennlp.core.text.readers import rows

    encoding = encoding and check_encoding(encoding)
    names = list(files_among(map(str, paths)))
    tables = {name for name in names if text_column and ending_of(Path(name)) in rows.ENDINGS}
    if text_column and not tables:
        raise MetaphorError(f"--text-column needs a file that ends in {', '.join(rows.ENDINGS)}")
    documents = []
    for name in names:
        if text_column and name in tables:
            try:
                found = list(rows.texts_in(Path(name).expanduser(), text_column, encoding))
            except (MetaphorError, OSError) as error:
                if len(names) == 1:
                    raise
                documents.append(Document(_Unreadable(error), name))
            else:
                documents += [Document(text, f"{name}#{n}", cells) for n, text, cells in found]
        else:
            documents += _documents_in(name, encoding, by_turn)
    return documents


def _documents_in(name: str, encoding: str | None, by_turn: bool) -> list[Document]:
    """Give a file's documents. One that holds a single text is read only when it is marked."""
    from metaphor_allennlp.core.text.readers.contents import parts_of

    try:
        parts = None if name == STANDARD_INPUT else parts_of(name, encoding, by_turn)
    except (MetaphorError, OSError) as error:
        return [Document(_Unreadable(error), name)]
    if parts is None:
        return [Document(_FileText(name, encoding), _shown(name))]
    return [
        Document(part.text, f"{name}#{part.label}" if len(parts) > 1 else name, part.metadata)
        for part in parts
    ]


def _shown(name: str) -> str:
    return "standard input" if name == STANDARD_INPUT else name
