"""Streams the words of caption corpora, in each of the forms in which they are published."""

import csv
import re
import unicodedata
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import ijson

from metaphor_allennlp.core.errors import MetaphorError, error_at
from metaphor_allennlp.core.text.decoding import open_bytes, stream_text, whole_lines

_WORD = re.compile(r"[a-z]+(?=n't)|n't|'(?:s|m|d|ll|re|ve)\b|[^\W_]+(?:-[^\W_]+)*")
_MARKER = re.compile(r"</?s>|<unk>")  # Vocabulary files list these beside their words.
_COUNTED = re.compile(r'"?([^\s"]+?)"?[ \t,;]+"?(\d+)(?:\.0)?"?')
_ID = re.compile(r"n\d{8}[ \t]|\S+\.jpg#\d+\s")  # ImageNet's synset, or Flickr30k's image.
_CAPTION_COLUMNS = ("caption", "phrase", "comment")
_CAPTION_KEYS = ("annotations.item.caption", "item.regions.item.phrase")  # COCO, Visual Genome.


def count_words(path: Path) -> Counter[str]:
    counts: Counter[str] = Counter()
    for text, times in _read(path):
        plain = unicodedata.normalize("NFC", text.lower()).replace("\u2019", "'")
        for word in _WORD.findall(_MARKER.sub(" ", plain)):
            counts[word] += times
    if not counts:
        raise MetaphorError(f"{path}: no captions or words found in it")
    return counts


def _read(path: Path) -> Iterator[tuple[str, int]]:
    """Each text in the file, with the number of times it counts."""
    with open_bytes(path) as stream:
        if path.suffix.lower() != ".zip":
            yield from _read_stream(stream, str(path))
            return
        with zipfile.ZipFile(stream) as archive:
            names = [member.filename for member in archive.infolist() if not member.is_dir()]
            # COCO's zip also holds large files of boxes and key points.
            for name in [n for n in names if Path(n).name.startswith("captions_")] or names:
                try:
                    member = archive.open(name)
                except RuntimeError as error:  # Also for a way of packing that Python lacks.
                    cause = "is locked with a password, or packed in an unusual way"
                    raise MetaphorError(f"{path}: {name} {cause}; unpack it first") from error
                with member:
                    yield from _read_stream(member, f"{path}: {name}")


def _read_stream(stream: Any, source: str) -> Iterator[tuple[str, int]]:
    rest = stream_text(stream, source)
    first = next(rest, "")
    named_json = source.lower().removesuffix(".gz").endswith(".json")
    if named_json or re.match(r'\s*(\{\s*"|\[\s*[{"])', first):
        yield from _json_captions(chain([first], rest), source)
    else:
        yield from _lines(whole_lines(chain([first], rest)), source)


def _json_captions(chunks: Iterator[str], source: str) -> Iterator[tuple[str, int]]:
    # ijson first reads nothing, to learn that it will get bytes.
    stream = SimpleNamespace(read=lambda size: next(chunks, "").encode() if size else b"")
    try:
        for key, event, value in ijson.parse(stream):
            if event == "string" and key in _CAPTION_KEYS:
                yield value, 1
    except ijson.JSONError as error:
        raise MetaphorError(f"{source}: not valid JSON ({str(error).splitlines()[0]})") from error


def _lines(lines: Iterable[str], source: str) -> Iterator[tuple[str, int]]:
    filled = ((n, line.strip(" \n")) for n, line in enumerate(lines, 1) if line.strip(",;\t \n"))
    head = list(islice(filled, 100))
    for place, (_, line) in enumerate(head[:5]):
        for delimiter in ",\t;|":
            names = [name.strip(' "').lower() for name in line.split(delimiter)]
            if columns := [names.index(name) for name in _CAPTION_COLUMNS if name in names]:
                yield from _column(chain(head[place + 1 :], filled), delimiter, columns[0], source)
                return
    counted = [place for place, (_, line) in enumerate(head) if _COUNTED.fullmatch(line)]
    if len(counted) * 2 > len(head):
        for number, line in chain(head[counted[0] :], filled):  # A title or header may come first.
            if (entry := _COUNTED.fullmatch(line)) is None:
                raise error_at(source, number, "expected a word and its count")
            yield entry[1], int(entry[2])
    else:
        for _, line in chain(head, filled):
            yield (line[prefix.end() :] if (prefix := _ID.match(line)) else line), 1


def _column(
    lines: Iterable[tuple[int, str]], delimiter: str, column: int, source: str
) -> Iterator[tuple[str, int]]:
    rows = iter(lines)
    for number, line in rows:
        # Only a comma or a semicolon comes with quoting, so that a cell can go on past its line.
        quoted = delimiter in ",;"
        whole = chain([line + "\n"], (more + "\n" for _, more in rows) if quoted else ())
        try:
            yield next(csv.reader(whole, delimiter=delimiter))[column], 1
        except (csv.Error, IndexError) as error:
            raise error_at(source, number, "the caption is missing or too long") from error
