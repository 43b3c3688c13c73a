"""A study's findings, computed from its materials."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from metaphor_allennlp.compat.memory import release_memory
from metaphor_allennlp.core.errors import MetaphorError, warn
from metaphor_allennlp.core.marks.text_table import TextTable
from metaphor_allennlp.study import cautions, upgrading
from metaphor_allennlp.study.charts import Chart
from metaphor_allennlp.study.coding import sampling
from metaphor_allennlp.study.coding.decisions import decision_of, with_kept_codes
from metaphor_allennlp.study.coding.matching import WordFinder
from metaphor_allennlp.study.coding.recoding import COLUMN_OF_CODE, Recoder
from metaphor_allennlp.study.inputs import units
from metaphor_allennlp.study.inputs.materials import Materials, table_with
from metaphor_allennlp.study.labels import CODES, Label
from metaphor_allennlp.study.layers import Layers
from metaphor_allennlp.study.names import counted, listed
from metaphor_allennlp.study.notices import Notices
from metaphor_allennlp.study.outputs import figures, folder, methods, summary, word_tables
from metaphor_allennlp.study.statistics import (
    agreement,
    correction,
    keyness,
    mappings,
    reference,
    stretches,
    trends,
)
from metaphor_allennlp.study.statistics.checked_mappings import MappingLines
from metaphor_allennlp.study.statistics.intervals import Row
from metaphor_allennlp.study.statistics.items import MAPPING, SOURCE, all_items, mappings_of
from metaphor_allennlp.study.statistics.rates import Rates


class Study:
    """What `run_study` found. Each table is an attribute, and a list of rows as dicts.

    The tables have the names of the folder's files, such as `groups` and `checked_mappings`.
    `warnings` and `left_out` say what to be wary of, and `methods` is a paragraph for a paper.
    """

    def __init__(self, materials: Materials, own_labels: Sequence[Label] = ()) -> None:
        """`own_labels` are those in the study's folder."""
        release_memory()  # The marks came in small batches, which are now one table.
        self.materials, self.settings = materials, materials.settings
        self.own_labels = own_labels
        self.sample_file: Path | None = None  # Where `save` last put the sample.
        notices = Notices(list(materials.notices.warnings), list(materials.notices.left_out))
        self.warnings, self.left_out = notices.warnings, notices.left_out
        with notices.collecting():
            self.layers = layers = Layers(materials)
            self.model_corpus, self.units, recode = layers.automatic, layers.units, layers.recode
            self.finder = WordFinder(self.model_corpus)
            self.labels = self.finder.match([*materials.labels, *own_labels])
            by_word, self.said = self.labels.by_word, self._said()
            self.decisions = {w: decision_of(own, self.said[w]) for w, own in by_word.items()}
            self.corpus = layers.corrected(self.decisions)
            self.categories = self._categories()
            self.items = all_items(self.corpus, self.categories)
            self._draw_sample()
            release_memory()
            self._compare_groups()
            self.times, self.trend_lines = self._trends()
            self.reference_texts = self._reference_texts(recode)
            if unused := recode.unused():
                warn(f"these words of yours fit no metaphor or topic: {', '.join(unused)}")
            for message in self._cautions():
                warn(message)

    def _said(self) -> dict[int, dict[str, Label]]:
        """Give each word's labels, with the sources and targets that their coders kept."""
        by_word = self.labels.by_word
        names = COLUMN_OF_CODE.keys() & agreement.variables_of(by_word)
        columns = {name: self.model_corpus.coded(COLUMN_OF_CODE[name]) for name in names}
        return {
            word: with_kept_codes(
                own, {n: v[c[word]] for n, (v, c) in columns.items() if v[c[word]]}
            )
            for word, own in by_word.items()
        }

    def _categories(self) -> dict[str, list[str]]:
        """The codebook's categories, and those in people's labels, each with its values."""
        declared = self.materials.codebook.categories
        coded = (name for each in self.decisions.values() for name in each.codes)
        names = [name for name in chain(declared, coded) if name not in CODES]
        return {
            name: list(
                dict.fromkeys([*declared.get(name, ()), *filter(None, self.corpus.coded(name)[0])])
            )
            for name in dict.fromkeys(names)
        }

    def _draw_sample(self) -> None:
        """`sampled` are the answered words that make a random sample."""
        draws = {word: decision.draw for word, decision in self.decisions.items()}
        size = self.settings.sample_size_among(len(self.corpus.groups))
        own = self.layers.own
        continued = upgrading.continued_sample(own, self.materials, size, draws)
        self.sample = continued or sampling.sample_of(own, size, self.settings.seed)
        self.sampled = sampling.random_part(self.sample, draws)
        self.sampled |= upgrading.also_sampled(self.sample, draws)

    def _compare_groups(self) -> None:
        corpus = self.corpus
        self._rates = Rates(corpus, self.items)
        self.groups = list(self._rates.group_rows())
        if self.sampled or any(decision.draw for decision in self.decisions.values()):
            answers = {word: self.decisions[word].share for word in sorted(self.sampled)}
            sizes = [row["words"] for row in self.groups]
            corrected = correction.checked_rows(self.sample, answers, sizes)
            for row, more in zip(self.groups, corrected, strict=True):
                row |= more
            if self.layers.asked:
                scores = correction.scores_of(self.model_corpus.marked, self.sample, answers)
                for row, more in zip(self.groups, scores, strict=True):
                    row |= more
        self.keyness = keyness.keyness_rows(corpus, self.items.values(), self.settings.seed)

    def _trends(self) -> tuple[np.ndarray | None, list[trends.Trend]]:
        if (found := self.layers.times) is None:
            return None, []
        texts, column = self.corpus.texts, self.settings.time
        if undated := [texts.names[text] for text in np.flatnonzero(np.isnan(found)).tolist()]:
            how_many = counted(len(undated), "text")
            warn(f"the trends leave out {how_many} with no {column}: {listed(undated)}")
        if not (lines := trends.trends_of(self.corpus, self.items, found)):
            warn(f"there is no trend: that needs metaphors in three units ({self.units.name})")
        return found, lines

    def _reference_texts(self, recode: Recoder) -> TextTable:
        """A text of the study is no part of its own reference."""
        own = set(self.corpus.texts.checksums)
        texts = [t for t in self.materials.reference if t.table.checksums[t.number] not in own]
        if self.settings.reference and not texts:
            raise MetaphorError(f"--reference {self.settings.reference}: has no other texts")
        if texts and len(self.corpus.groups) > reference.MOST_GROUPS:
            raise MetaphorError(f"--reference takes {reference.MOST_GROUPS} groups at most")
        return recode.all_of(table_with(texts))

    def _cautions(self) -> Iterator[str]:
        corpus = self.corpus
        yield from cautions.about_the_texts(corpus, self.reference_texts)
        if not self.reference_texts or len(corpus.groups) > 1:
            yield from cautions.about_the_groups(corpus, self.units.name)
        groups = [text.group for text in self.materials.texts]
        yield from units.nested_columns(corpus.texts.metadata, groups, self.units)
        yield from cautions.about_the_codebook(corpus, self.materials.named_codebook)
        yield from cautions.about_the_labels(corpus, self.labels, self.decisions, self.sampled)
        yield from cautions.about_the_corrections(self.groups)

    @cached_property
    def mappings(self) -> list[Row]:
        return list(mappings.mapping_rows(self.corpus, self.items))

    @cached_property
    def mapping_lines(self) -> MappingLines | None:
        own = mappings_of(self.model_corpus) if self.decisions else self.items.get(MAPPING)
        return MappingLines(own, self.sample, self.decisions) if own else None

    @cached_property
    def checked_mappings(self) -> list[Row]:
        return list(self.mapping_lines.rows(self.items.get(MAPPING))) if self.mapping_lines else []

    @cached_property
    def metaphors(self) -> list[Row]:
        return list(self.rows("metaphors"))

    @cached_property
    def rates(self) -> list[Row]:
        return list(self.rows("rates"))

    @cached_property
    def texts(self) -> list[Row]:
        return list(self.rows("texts"))

    @cached_property
    def trends(self) -> list[Row]:
        return [line.row for line in self.trend_lines]

    @cached_property
    def reference(self) -> list[Row]:
        if not (texts := self.reference_texts):
            return []
        metadata, unit = texts.metadata, self.units.name
        asked = unit if any(unit in row for row in metadata) else None
        found = units.units_of(metadata, ["reference"] * len(texts), asked).of_text
        return list(reference.reference_rows(self.corpus, texts, found, self.settings.seed))

    @cached_property
    def clusters(self) -> list[Row]:
        return list(stretches.cluster_rows(self.corpus))

    @cached_property
    def chains(self) -> list[Row]:
        return stretches.chain_rows(self.corpus, self.items.get(SOURCE))

    @cached_property
    def agreement(self) -> list[Row]:
        return list(agreement.agreement_rows(self.said, self._weights()))

    def _weights(self) -> dict[int, float]:
        """Give each word that coders share in the sample the number of words that it stands for."""
        shared = [word for word, own in self.said.items() if len(own) > 1]
        drawn = [word for word in shared if self.decisions[word].draw]
        strata, sizes = self.sample.stratum_of_word[drawn], [*map(len, self.sample.strata), 1]
        weights = np.array(sizes)[strata] / np.bincount(strata, minlength=len(sizes))[strata]
        return dict(zip(drawn, weights.tolist(), strict=True))

    @cached_property
    def disagreements(self) -> list[Row]:
        return list(word_tables.disagreement_rows(self))

    @cached_property
    def unmatched_labels(self) -> list[Row]:
        return list(word_tables.unmatched_rows(self))

    @cached_property
    def words(self) -> list[Row]:
        return list(self.rows("words"))

    @cached_property
    def methods(self) -> str:
        return methods.paragraph(self)

    def rows(self, name: str) -> Iterable[Row]:
        """The rows of a table, by its name. The long ones are made as they are read."""
        if name not in folder.TABLES:
            raise MetaphorError(f"there is no table {name!r}; there are {', '.join(folder.TABLES)}")
        streamed = {
            "rates": self._rates.category_rows,
            "texts": self._rates.text_rows,
            "words": lambda: word_tables.word_rows(self),
            "metaphors": lambda: word_tables.metaphor_rows(self),
            "sample": lambda: word_tables.sample_rows(self),
            "mapping_sample": lambda: word_tables.mapping_sample_rows(self),
        }
        return streamed[name]() if name in streamed else getattr(self, name)

    def to_pandas(self, name: str) -> Any:
        """A table as a DataFrame. It needs pandas, which this package does not install."""
        import pandas

        rows = list(self.rows(name))
        return pandas.DataFrame(rows, columns=None if rows else folder.EMPTY_HEADERS.get(name))

    def figures(self) -> dict[str, Chart]:
        """The figures that `save` writes, by name."""
        return figures.figures_of(self)

    def save(self, folder_name: str | Path, export: bool = False) -> None:
        """Write the results and the marks. A large study's page and word tables need `export`."""
        self.sample_file = folder.save(self, Path(folder_name).expanduser(), export)

    def __repr__(self) -> str:
        return "\n".join(summary.lines(self))

    def _repr_html_(self) -> str:
        return summary.html(self)
