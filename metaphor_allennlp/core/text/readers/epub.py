"""Reads an EPUB book's chapters, in their reading order."""

from typing import IO

from metaphor_allennlp.core.errors import MetaphorError, warn_left_out
from metaphor_allennlp.core.text.readers import web
from metaphor_allennlp.core.text.readers.archives import Archive, linked_part

_ENCRYPTION = "META-INF/encryption.xml"


def epub(stream: IO[bytes], source: object, encoding: str | None) -> str:
    archive = Archive(stream, source, "an EPUB book")
    chapters = _chapters(archive)
    if archive.has(_ENCRYPTION):  # Books that are free to read may still encrypt their fonts.
        locked = archive.xml(_ENCRYPTION).iter("{*}CipherReference")
        if any(linked_part("", each.get("URI", "")) in chapters for each in locked):
            raise MetaphorError(f"{source}: is locked by digital rights management")
    prose = []
    for name in chapters:
        place = f"{source}: {name}"
        if archive.has(name):
            prose.append(web.prose_of(web.read_markup(archive.read(name), place, encoding), place))
        else:
            warn_left_out(source, f"the chapter {name} is missing from it")
    if not any(prose):
        warn_left_out(source, "no prose was found in it")
    return "".join(prose)


def _chapters(archive: Archive) -> list[str]:
    """The pages of the book's spine, without its table of contents."""
    root_file = archive.xml("META-INF/container.xml").find(".//{*}rootfile")
    if root_file is None:
        raise archive.damaged("it names no package")
    package_name = root_file.get("full-path", "")
    package = archive.xml(package_name)
    pages = {
        item.get("id"): linked_part(package_name, item.get("href", ""))
        for item in package.iter("{*}item")
        if "html" in item.get("media-type", "") and "nav" not in item.get("properties", "").split()
    }
    spine = (each.get("idref") for each in package.iter("{*}itemref"))
    return list(dict.fromkeys(pages[name] for name in spine if name in pages))
