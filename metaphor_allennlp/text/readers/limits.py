"""What a file may hold, if it has to be read whole and parsed."""

import io
import zipfile
from typing import IO

from metaphor_allennlp.common.errors import MetaphorError
from metaphor_allennlp.text.decoding import check_size, read_bytes

MARKUP_MEGABYTES = 50  # Parsed markup takes tens of times its size in memory.
PAGES = 5000
CELLS = 10_000_000


def office_file(stream: IO[bytes], source: object, kind: str) -> io.BytesIO:
    """A Word or Excel file, which is a zip archive of markup and pictures."""
    content = io.BytesIO(read_bytes(stream, source))
    if not zipfile.is_zipfile(content):
        raise MetaphorError(f"{source}: is locked by a password, is damaged, or is not {kind}")
    with zipfile.ZipFile(content) as archive:
        parts = archive.infolist()
    check_size(sum(part.file_size for part in parts), source)
    markup = (part for part in parts if not {"media", "embeddings"} & {*part.filename.split("/")})
    check_size(sum(part.file_size for part in markup), source, MARKUP_MEGABYTES)
    return content
