"""Opens the files that are zip archives of markup: Office, OpenDocument and EPUB."""

import io
import lzma
import posixpath
import zipfile
import zlib
from typing import IO, Any
from urllib.parse import unquote

from metaphor_allennlp.core.errors import MetaphorError
from metaphor_allennlp.core.text.decoding import check_size, read_bytes
from metaphor_allennlp.core.text.readers import limits
from metaphor_allennlp.core.text.readers.xml_trees import parse_xml

_MARKUP = (".xml", ".rels", ".html", ".htm", ".xhtml")
# RuntimeError is for a password, or for an unknown kind of compression.
_DAMAGE = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, RuntimeError, ValueError)


class Archive:
    """An archive within the size limits. `kind` says what it should be, such as "a Word file"."""

    def __init__(self, stream: IO[bytes], source: object, kind: str) -> None:
        self.source, self._kind = source, kind
        self.content = read_bytes(stream, source)
        try:
            self._zip = zipfile.ZipFile(io.BytesIO(self.content))
        except _DAMAGE as error:
            cause = f"is locked by a password, is damaged, or is not {kind}"
            raise MetaphorError(f"{source}: {cause}") from error
        self._sizes = {part.filename: part.file_size for part in self._zip.infolist()}
        self.names, self._bytes_read = list(self._sizes), 0
        check_size(sum(self._sizes.values()), source)
        markup = (size for name, size in self._sizes.items() if name.lower().endswith(_MARKUP))
        check_size(sum(markup), source, limits.MARKUP_MEGABYTES)

    def has(self, name: str) -> bool:
        return name in self._sizes

    def read(self, name: str) -> bytes:
        if not self.has(name):
            raise self.damaged(f"it has no {name}")
        self._bytes_read += self._sizes[name]  # One part may be referred to many times.
        check_size(self._bytes_read, self.source)
        check_size(self._sizes[name], self.source, limits.MARKUP_MEGABYTES)
        try:
            with self._zip.open(name) as part:
                return part.read(self._sizes[name])
        except _DAMAGE as error:
            raise self.damaged(str(error)) from error

    def xml(self, name: str) -> Any:
        return parse_xml(self.read(name), f"{self.source}: {name}")

    def damaged(self, cause: str) -> MetaphorError:
        return MetaphorError(f"{self.source}: is damaged, or is not {self._kind} ({cause})")


def linked_part(part: str, link: str) -> str:
    """The name in the archive of what `part` refers to as `link`."""
    return posixpath.normpath(posixpath.join(posixpath.dirname(part), unquote(link))).lstrip("/")
