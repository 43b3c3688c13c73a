"""Lays labels over a study's marks: a language model's over ours, and people's over both."""

from collections.abc import Iterable, Mapping
from contextlib import suppress

from metaphor_allennlp.core.marks.table_making import with_documents
from metaphor_allennlp.core.marks.text_table import TextTable
from metaphor_allennlp.study.coding.decisions import Decision, decision_of_a_model, overruling
from metaphor_allennlp.study.coding.matching import NoSuchWordError, WordFinder
from metaphor_allennlp.study.coding.recoding import Recoder
from metaphor_allennlp.study.corpus import Corpus
from metaphor_allennlp.study.inputs import times, units
from metaphor_allennlp.study.inputs.materials import Materials, table_with


class Layers:
    """`own` is the corpus as our model marked it, with the codebook applied.

    `automatic` has a language model's decisions too, which are in `asked` by word.
    """

    def __init__(self, materials: Materials) -> None:
        self._materials, settings = materials, materials.settings
        self._marks = table = table_with(materials.texts)
        self._groups = [text.group for text in materials.texts]
        names, metadata = table.names, table.metadata
        self.times = times.times_of(names, metadata, settings.time) if settings.time else None
        self.units = units.units_of(metadata, self._groups, settings.unit, self.times)
        self.recode = Recoder(table, materials.named_codebook, settings)
        self.own = self._corpus(self.recode.all_of(table), ())
        self.asked: dict[int, Decision] = {}
        finder = WordFinder(self.own)
        for label in materials.asked:
            with suppress(NoSuchWordError):
                self.asked[finder.find(label)] = decision_of_a_model(label)
        self.automatic = self._changed(self.own, self.asked, ())

    def corrected(self, decisions: Mapping[int, Decision]) -> Corpus:
        """Apply people's decisions."""
        own = {word: overruling(each, self.asked.get(word)) for word, each in decisions.items()}
        texts = set(self.own.text_of_word[list(own)].tolist())
        beside = {w: each for w, each in self.asked.items() if self.own.text_of_word[w] in texts}
        checked = [word for word, each in decisions.items() if each.label is not None]
        return self._changed(self.automatic, beside | own, checked)

    def _changed(
        self, corpus: Corpus, decisions: Mapping[int, Decision], checked: Iterable[int]
    ) -> Corpus:
        by_text: dict[int, dict[int, Decision]] = {}
        for word, decision in decisions.items():
            text, row = corpus.locate(word)
            by_text.setdefault(text, {})[row] = decision
        if not by_text:
            return corpus
        edits = ((range(n, n + 1), self.recode(self._marks[n], own)) for n, own in by_text.items())
        changed = self._corpus(with_documents(corpus.texts, edits), checked)
        changed.tokens, changed.text_of_word = corpus.tokens, corpus.text_of_word  # To save memory.
        return changed

    def _corpus(self, texts: TextTable, checked: Iterable[int]) -> Corpus:
        settings = self._materials.settings
        options = settings.levels, settings.count_copies
        return Corpus(texts, self._groups, self.units.of_text, checked, *options)
