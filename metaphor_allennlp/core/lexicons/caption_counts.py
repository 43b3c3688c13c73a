"""Counts caption corpora and Brown into a visibility table."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import nltk
from nltk.corpus.reader import TaggedCorpusReader, WordListCorpusReader
from tqdm import tqdm

from metaphor_allennlp.core.corpora.named import lexicon_path
from metaphor_allennlp.core.lexicons.visibility import VisibilityTable
from metaphor_allennlp.core.lexicons.visual_corpora import count_words


def build_table(visual_files: Sequence[Path]) -> VisibilityTable:
    brown_root, stop_root = _nltk_corpus("brown"), _nltk_corpus("stopwords")
    visual: Counter[str] = Counter()
    sources = []
    for path in tqdm(visual_files, desc="counting", unit="file", leave=False, disable=None):
        counts = count_words(path)
        visual.update(counts)
        sources.append({"file": path.name, "tokens": counts.total(), "types": len(counts)})
    brown_words = TaggedCorpusReader(brown_root, r"c[a-z]\d\d", encoding="ascii").words()
    brown = Counter(word.lower() for word in brown_words)
    stop_words = WordListCorpusReader(stop_root, ["english"]).words()
    return VisibilityTable(visual, brown, frozenset(stop_words), sources)


def _nltk_corpus(name: str) -> Any:
    """Our pinned copy: NLTK's own releases of the stop words differ from one another."""
    archive = lexicon_path(name).resolve()
    nltk.data.path.append(str(archive.parent))  # NLTK reads only below the folders on its path.
    return nltk.data.ZipFilePathPointer(str(archive), f"{name}/")
