"""`allennlp build-visibility`."""

import argparse
from pathlib import Path

from metaphor_allennlp.core.errors import MetaphorError
from metaphor_allennlp.core.storage import refuse_to_replace
from metaphor_allennlp.core.text.folders import expanded


def main(arguments: list[str]) -> None:
    parser = argparse.ArgumentParser(
        prog="allennlp build-visibility",
        description="Count the words of caption corpora, and of Brown, into a visibility table.",
    )
    parser.add_argument(
        "files",
        nargs="+",
        metavar="FILE",
        help="COCO or Visual Genome JSON, Flickr30k captions, ImageNet labels, a CSV with a "
        "caption column, plain text or `word count` lines; gzip, zip or a folder of these",
    )
    parser.add_argument("--output-file", type=Path, default=Path("visibility.tsv.gz"))
    args = parser.parse_args(arguments)
    files = list(
        dict.fromkeys(file for name in expanded(args.files) for file in _files(Path(name)))
    )
    refuse_to_replace(args.output_file, files)

    from metaphor_allennlp.core.lexicons.caption_counts import (
        build_table,  # NLTK is slow to import.
    )

    table = build_table(files)
    table.save(args.output_file)
    non_visual = len(table.brown.keys() - table.visual.keys())
    print(
        f"Saved {args.output_file}: {len(table.visual):,} words from the visual corpora, "
        f"and {non_visual:,} that only Brown has"
    )


def _files(path: Path) -> list[Path]:
    found = sorted(file for file in path.rglob("[!.]*") if file.is_file())
    if not found and not path.is_file():
        raise MetaphorError(f"{path}: {'the folder is empty' if path.is_dir() else 'no such file'}")
    return found or [path]
