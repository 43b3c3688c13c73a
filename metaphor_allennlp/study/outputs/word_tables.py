"""A study's tables of words and expressions. Each can be checked, and given back to `--checked`."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np

from metaphor_allennlp.core.formats.tables import metadata_column, rounded_word_table
from metaphor_allennlp.core.labels.coders import AGREED
from metaphor_allennlp.core.labels.mapping_names import mapping_name
from metaphor_allennlp.core.marks.columns import profile_names
from metaphor_allennlp.core.marks.word_table import WordColumns
from metaphor_allennlp.study import upgrading
from metaphor_allennlp.study.coding.codebook import NONE
from metaphor_allennlp.study.coding.recoding import COLUMN_OF_CODE
from metaphor_allennlp.study.corpus import Corpus
from metaphor_allennlp.study.labels import EXPRESSION, SOURCE, TARGET, Label
from metaphor_allennlp.study.statistics import agreement
from metaphor_allennlp.study.statistics.intervals import Row
from metaphor_allennlp.study.statistics.items import MAPPING

if TYPE_CHECKING:
    from metaphor_allennlp.study.results import Study

_PLACE = ("file", "start", "end", "word")
_SENTENCE = ("sentence", "word_start")
_SAMPLE = "sample"  # The coder of the labels in sample.csv, who is named after that file.
_NEAR = 60  # Characters on each side of a word in its context.
METAPHOR_COLUMNS = (*_PLACE, "label", EXPRESSION, "in_context", TARGET, SOURCE, "mapping")


def _rows(table: WordColumns, header: list[str]) -> Iterator[Row]:
    columns = zip(*(table[name] for name in header), strict=True)
    return (dict(zip(header, cells, strict=True)) for cells in columns)


def _value_names(corpus: Corpus) -> list[str]:
    """The columns in which any word has a value."""
    return [n for n in corpus.texts.value_names if n not in profile_names() and corpus.has(n)]


def _tables(
    corpus: Corpus, words: np.ndarray, names: list[str]
) -> Iterator[tuple[np.ndarray, WordColumns]]:
    """Yield some words, which are in order, a stretch at a time and with their table."""
    texts, edges = corpus.texts, [*words.searchsorted(corpus.firsts).tolist(), len(words)]
    for run in texts.runs(np.flatnonzero(np.diff(edges)).tolist()):
        own = words[edges[run.start] : edges[run.stop]]
        tokens = corpus.tokens[own]
        table = rounded_word_table(texts.joined(run), tokens - texts.token_edges[run.start], names)
        table |= {side: texts.columns[f"{side}s"][tokens].tolist() for side in ("start", "end")}
        table["file"] = [texts.names[text] for text in corpus.text_of_word[own].tolist()]
        table["group"] = [corpus.groups[group] for group in corpus.group_of(own).tolist()]
        yield own, table


def word_rows(study: "Study") -> Iterator[Row]:
    """Every word that was judged. `label` is a person's where `checked` is 1."""
    corpus = study.corpus
    names = [*_value_names(corpus), EXPRESSION]
    header = [*_PLACE, "label", "score", *names, "checked", "group", *_SENTENCE]
    for words, table in _tables(corpus, np.flatnonzero(corpus.judged | corpus.checked), names):
        table["checked"] = corpus.checked[words].astype(int).tolist()
        yield from _rows(table, header)


def metaphor_rows(study: "Study") -> Iterator[Row]:
    """Yield a row for each expression, or for each mapping in it. `label` is left for a person."""
    return _rows_to_code(study.corpus, *_main_words(study.corpus))


def mapping_sample_rows(study: "Study") -> Iterator[Row]:
    """Yield the next lines to check of the mappings that are findings, and of the commonest."""
    tested = (*study.keyness, *study.trends)
    findings = [row["item"] for row in tested if row["significant"] and row["kind"] == MAPPING]
    words = study.mapping_lines.to_check(findings) if study.mapping_lines else []
    ordered, ones = sorted(words), np.ones(len(words), int)
    rows = _rows_to_code(study.corpus, np.array(ordered, int), ones, 0 * ones)
    return map(dict(zip(ordered, rows, strict=True)).__getitem__, words)


def _rows_to_code(
    corpus: Corpus, main_words: np.ndarray, sizes: np.ndarray, checked: np.ndarray
) -> Iterator[Row]:
    names = _value_names(corpus)
    others = [name for name in names if name not in COLUMN_OF_CODE.values()]
    keys = corpus.texts.metadata_keys
    header = [*METAPHOR_COLUMNS, *others, "score", "marked_words", "checked", "group", *_SENTENCE]
    header += map(metadata_column, keys)
    for words, table in _tables(corpus, main_words, [*names, *COLUMN_OF_CODE.values(), EXPRESSION]):
        table |= {code: table[column] for code, column in COLUMN_OF_CODE.items()}
        domains = zip(table[TARGET], table[SOURCE], corpus.in_a_mapping[words], strict=True)
        table["mapping"] = [mapping_name(t, s) if kept else None for t, s, kept in domains]
        table[EXPRESSION] = [e or w for e, w in zip(table[EXPRESSION], table["word"], strict=True)]
        marked = (table[name] for name in (*_SENTENCE, "word", EXPRESSION))
        table["in_context"] = list(map(_in_context, *marked))
        table["label"] = [None] * len(words)
        own = main_words.searchsorted(words)
        table["marked_words"], table["checked"] = sizes[own].tolist(), checked[own].tolist()
        metadata = [corpus.texts.metadata[text] for text in corpus.text_of_word[words].tolist()]
        table |= {metadata_column(key): [each.get(key) for each in metadata] for key in keys}
        yield from _rows(table, header)


def _main_words(corpus: Corpus) -> tuple[np.ndarray, ...]:
    """Choose the words that have a row, and count for each the marks and checked marks under it.

    Every word that counts in a mapping has a row. The first of an expression stands for its other
    marks too, and an expression with none has the word that is nearest to having a mapping.
    """
    marks = np.flatnonzero(corpus.marked)
    rank, expressions = corpus.is_content[marks].astype(int), corpus.expressions_of(marks)
    for name, weight in (("domain_family", 4), ("target_domain", 2)):
        rank += weight * (corpus.having(name) & corpus.mapped)[marks]
    rank += 8 * corpus.in_a_mapping[marks]
    order = np.lexsort((marks, -rank, expressions))
    numbers, firsts = np.unique(expressions[order], return_index=True)
    of_expression = marks[order[firsts]][numbers.searchsorted(expressions)]
    mains = np.where(corpus.in_a_mapping[marks], marks, of_expression)
    words, places, sizes = np.unique(mains, return_inverse=True, return_counts=True)
    return words, sizes, np.bincount(places[corpus.checked[marks]], minlength=len(words))


def _in_context(sentence: str, word_start: int, word: str, expression: str = "") -> str:
    """The word, or the expression around it, in double brackets, with some words on each side."""
    start = sentence.find(expression, max(0, word_start + len(word) - len(expression)))
    start, shown = (
        (start, expression) if expression and 0 <= start <= word_start else (word_start, word)
    )
    before, after = sentence[:start], sentence[start + len(shown) :]
    if len(before) > _NEAR:
        before = "… " + before[-_NEAR:].partition(" ")[2]
    if len(after) > _NEAR:
        after = after[:_NEAR].rpartition(" ")[0] + " …"
    return f"{before}[[{shown}]]{after}"


def _rows_to_check(corpus: Corpus, words: list[int]) -> Iterator[Row]:
    """A row for each word, in the order given, with nothing that shows the model's mark."""
    found: dict[int, Row] = {}
    for own, table in _tables(corpus, np.array(sorted(words), int), []):
        table["label"] = [None] * len(own)
        table["in_context"] = list(map(_in_context, *(table[k] for k in (*_SENTENCE, "word"))))
        header = [*_PLACE, "label", "in_context", *_SENTENCE, "group"]
        found |= dict(zip(own.tolist(), _rows(table, header), strict=True))
    return map(found.__getitem__, words)


def labels_to_carry(study: "Study") -> dict[int, Label]:
    """The labels from an earlier sample, if the new one has more words to check.

    They are those from sample.csv itself, or else those of the one coder whose sample has since
    been drawn anew. Other labels are not shown, so that a second coder can work blind.
    """
    words, by_word = study.sample.words, study.labels.by_word
    labels = [label for own in by_word.values() for label in own.values()]
    current = ("", study.sample.draw, upgrading.earlier_name(study.sample))
    coders = {label.coder for label in labels if label.coder == _SAMPLE}
    coders = coders or {label.coder for label in labels if label.draw not in current}
    coder = coders.pop() if len(coders) == 1 else _SAMPLE
    own = {word: by_word[word][coder] for word in words if coder in by_word.get(word, ())}
    return own if len(own) < len(words) else {}


def sample_rows(study: "Study") -> Iterator[Row]:
    """The sample. `label` is empty, but for the words that were checked in an earlier one."""
    words, own = study.sample.words, labels_to_carry(study)
    coder = next((label.coder for label in own.values()), None)
    for word, row in zip(words, _rows_to_check(study.corpus, words), strict=True):
        row["draw"] = study.sample.draw
        if own:
            row |= {"label": own[word].label if word in own else None, "coder": coder}
        yield row | dict.fromkeys(study.materials.codebook.categories)


def disagreement_rows(study: "Study") -> Iterator[Row]:
    """The words on which coders differ, and which nobody has settled.

    Whoever fills in a row does so as the coder `agreed`.
    """
    by_word = study.said
    variables = agreement.variables_of(by_word)
    found = {word: _differences(own, variables) for word, own in by_word.items() if len(own) > 1}
    words = [word for word, differences in found.items() if differences]
    for word, row in zip(words, _rows_to_check(study.corpus, words), strict=True):
        row |= dict.fromkeys(variables[1:]) | {"variable": ", ".join(found[word])}
        row |= {"answers": "; ".join(found[word].values()), "coder": AGREED}
        yield row | {"draw": study.decisions[word].draw}


def _differences(labels: dict[str, Label], variables: list[str]) -> dict[str, str]:
    agreed, found = labels.get(AGREED), {}
    for variable in variables:
        answers = agreement.answers_to(variable, labels)
        is_settled = agreed and (
            variable == "label" or variable in agreed.codes or not agreed.label
        )
        if len(set(answers.values())) > 1 and not is_settled:
            shown = (f"{coder} {NONE if said == '' else said}" for coder, said in answers.items())
            found[variable] = f"{variable}: {', '.join(shown)}"
    return found


def unmatched_rows(study: "Study") -> Iterator[Row]:
    """The labels that fit no word, whole, so that they can be used if their sentence comes back."""
    names = dict.fromkeys(name for label, _ in study.labels.unmatched for name in label.codes)
    for label, reason in study.labels.unmatched:
        row: dict[str, Any] = label.to_dict()
        codes = {name: code or NONE for name, code in row.pop("codes").items()}
        end = None if label.start is None else label.start + len(label.word)
        yield (
            {"file": label.file, "start": label.start, "end": end, **row, **names}
            | codes
            | {"reason": reason}
        )
